"""Statistics of whole rows, as points in space."""

from moadrift.stats import on_first_use

__getattr__ = on_first_use(__name__)
