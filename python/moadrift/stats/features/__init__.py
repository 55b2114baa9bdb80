"""Statistics of one feature at a time."""

from moadrift.stats import on_first_use

__getattr__ = on_first_use(__name__)
