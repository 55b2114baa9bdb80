"""Principal components, the same in both languages."""

import numpy as np

from moadrift.core.contract import Floats
from moadrift.stats.space.exact import on_grid, squares

# Weighting the columns unequally by this much parts equal eigenvalues, and so fixes their basis.
TILT = 1e-4
LEAST_VARIANCE = 1e-7


class Pca:
    """Keeps at most `most` components, and no more than hold `share` of the variance."""

    def __init__(self, rows: Floats, most: int, share: float = 1) -> None:
        count, width = rows.shape
        self.mean = on_grid(rows.sum(axis=0) / count)
        tilted = (rows - self.mean) * (1 + TILT * np.arange(width) / width)
        # With more columns than rows, the rows' own products have the same eigenvalues.
        wide = width > count
        squared, vectors = np.linalg.eigh(tilted @ tilted.T if wide else tilted.T @ tilted)
        variances = squared[::-1] / count
        earlier = np.cumsum(variances) - variances
        kept = min(most, ((variances > LEAST_VARIANCE) & (earlier < share * variances.sum())).sum())
        self.variances, axes = variances[:kept], vectors.T[::-1][:kept].copy()
        if wide:
            axes = axes @ tilted / np.sqrt(count * self.variances)[:, None]
        self.axes = on_grid(axes)
        self.axes *= np.sign(self.axes[range(kept), np.abs(self.axes).argmax(axis=1)])[:, None]

    def project(self, rows: Floats) -> Floats:
        return on_grid((rows - self.mean) @ self.axes.T)

    def coordinates(self, rows: Floats) -> Floats:
        """The projections, then each row's distance from the components' subspace."""
        projections = self.project(rows)
        lost = np.maximum(0, squares(rows - self.mean) - squares(projections))
        return np.column_stack([projections, on_grid(np.sqrt(lost))])

    def errors(self, rows: Floats) -> Floats:
        """What each value differs by from its reconstruction."""
        return on_grid(rows - self.mean - self.project(rows) @ self.axes)
