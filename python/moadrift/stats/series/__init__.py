"""Tests of one number a row, such as a confidence or a loss."""

from moadrift.stats import on_first_use

__getattr__ = on_first_use(__name__)
