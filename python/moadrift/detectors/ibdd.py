"""The image-based drift detector (Souza, Chowdhury and Mueen, IEEE BigData 2020)."""

from collections.abc import Iterator

from moadrift.core.contract import Floats
from moadrift.core.params import Param
from moadrift.errors import InputError
from moadrift.families.additive import AdditiveDetector
from moadrift.families.window import reference_param, rule_param, stride_param, window_param
from moadrift.stats.rng import subsets
from moadrift.stats.space.exact import on_grid, squared_distance, squares
from moadrift.stats.space.scaler import Scaler
from moadrift.stats.windows.additive import MeanScore
from moadrift.stats.windows.comparison import Comparison, WindowStatistic
from moadrift.stats.windows.moving_band import MovingBand

SHUFFLES = 20


class ImageDifference(WindowStatistic):
    """The paper's statistic: the mean squared difference between the window and the reference.

    The window starts as the reference, which is never renewed.
    """

    def __init__(self, scaler: Scaler, reference: Floats, stride: int) -> None:
        self.scaler, self.image = scaler, scaler.apply(reference)
        self.window, self.stride = len(reference), stride

    def follow(self, rows: Floats, start: int, ends: range) -> Iterator[float]:
        first = min(start, ends[0] - self.window)
        scaled, image = self.scaler.apply(rows[first:]), self.image.ravel()
        for end in ends:
            window = scaled[end - first - self.window : end - first]
            yield squared_distance(window.ravel(), image) / len(image)

    def rows_to_first_test(self) -> int:
        return self.stride

    def rows_since_change(self) -> None:
        return None


class UnalignedDifference(MeanScore):
    """The same difference, less a constant, averaged over all orders of the reference's lines.

    That is each row's squared distance from the mean line. Any one order would add noise, and
    would fall in and out of step with a cycle.
    """

    def __init__(self, image: Floats) -> None:
        self.mean = on_grid(image.sum(axis=0) / len(image))

    def encode(self, rows: Floats) -> Floats:
        return on_grid(squares(rows - self.mean)[:, None] / rows.shape[1])


class IBDD(AdditiveDetector):
    """Watches the mean squared difference between the reference and the window, as two images.

    By default the order of the images' lines has no say. It cannot see how features relate, and a
    small shift only by its square.

    Examples:
        >>> import numpy as np
        >>> rows = np.random.default_rng(0).normal(size=(2500, 4))
        >>> rows[2000:] *= 2
        >>> IBDD().update_many(rows)
        [2049]
    """

    reference_size: Param[int] = reference_param(500, paper=300, published=False)
    window: Param[int] = window_param(200, paper=300, published=False)
    stride: Param[int] = stride_param(50, paper=1)
    threshold: Param[float] = rule_param(
        "the deviations from its recent mean at which it alarms", 100, 2.0
    )
    run: Param[int] = Param(
        2, 1, 50, "With threshold: tests in a row that must pass it.", tuned=False
    )
    rule_params = ("threshold", "run")

    def check_parameters(self) -> None:
        super().check_parameters()
        if self.follows_paper and self.reference_size != self.window:
            raise InputError(
                "the published rule compares images of one size: expected reference_size to equal"
                f" window ({self.window}), got {self.reference_size}"
            )

    def fit_statistic(self, rows: Floats) -> UnalignedDifference:
        return UnalignedDifference(rows)

    def published(self, reference: Floats) -> Comparison:
        difference = ImageDifference(Scaler(reference, self.nominal), reference, self.stride)
        image = difference.image
        shuffled = [
            squared_distance(image[order].ravel(), image.ravel()) / image.size
            for order in subsets(self.rng, SHUFFLES, len(image), len(image))
        ]
        return Comparison(difference, MovingBand(shuffled, self.threshold, self.run))
