"""Statistics of one feature at a time."""
