"""Counts of coded rows, and tests on them."""

from moadrift.stats import on_first_use

__getattr__ = on_first_use(__name__)
