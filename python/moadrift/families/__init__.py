"""What several detectors have in common: each module is the twin of an abstract Java class."""
