"""Statistics of whole rows, as points in space."""
