"""Windows and statistics that detectors share, each the twin of a Java class."""

compiler_ran = False
"""Whether numba has had to compile in this process, which takes memory that no run needs."""
