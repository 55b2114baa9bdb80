"""Tells which columns differ between two samples."""

import numpy as np

from moadrift.core.contract import Floats

LEAST_VARIANCE = 1e-10


def column_shifts(before: Floats, after: Floats) -> Floats:
    """Gives each column's larger Welch statistic: of its values, or of their squared deviations."""
    mean = before.mean(axis=0)
    return np.maximum(_welch(before, after), _welch((before - mean) ** 2, (after - mean) ** 2))


def _welch(one: Floats, other: Floats) -> Floats:
    variance = one.var(axis=0) / len(one) + other.var(axis=0) / len(other)
    return np.abs(one.mean(axis=0) - other.mean(axis=0)) / np.sqrt(variance + LEAST_VARIANCE)
