"""Labelless concept drift detection and explanation (Zheng et al., NeurIPS workshop 2019)."""

import math

import numpy as np

from moadrift.core.batcher import Batcher
from moadrift.core.contract import Alarm, Block, Floats, Ints, Setting, check_kept
from moadrift.core.detector import Detector, Growth
from moadrift.core.params import Param, interval_param, preset_param
from moadrift.families.window import rule_param, stride_param
from moadrift.stats import calibration, order, rng, sampling
from moadrift.stats.categories import Categories
from moadrift.stats.closeness import closeness
from moadrift.stats.shap.distributions import LEAST_LIMIT, Distributions
from moadrift.stats.shap.forest import grow_forest
from moadrift.stats.shap.quantile_bins import QuantileBins
from moadrift.stats.shap.tree_shap import TreeShap

LEAST_ROWS, MOST_ROWS = 25, 2500
ROWS_AT_ONCE = 256


class LCODE(Detector):
    """Alarms when a feature's SHAP values depart from those that its own values lead to expect.

    The SHAP values are those of a small forest, fitted on the model's predictions. It sees changes
    in how the features that the model uses go together, and values outside their range.

    Examples:
        >>> import numpy as np
        >>> rows = np.random.default_rng(0).normal(size=(3000, 3))
        >>> rows[2000:, 1] = rows[2000:, 0]
        >>> alarm, = LCODE().detect(rows, predictions=rows[:, 0] + rows[:, 1] > 0)
        >>> alarm.row, alarm.features
        (2279, (0,))

    References:
        Zheng, van der Zon, Pechenizkiy, de Campos, van Ipenburg and de Harder, NeurIPS Workshop
        on Robust AI in Financial Services, 2019.
    """

    needs = "model"
    warms_up = True
    growth = Growth(time="features", memory="features")

    preset: Param[str] = preset_param()
    reference_size: Param[int] = Param(
        500, LEAST_ROWS, MOST_ROWS, "Rows taken as the reference when no training rows are given."
    )
    trees: Param[int] = Param(10, 1, 1000, "Trees in the forest that is explained.", paper=20)
    fading: Param[float] = Param(0.002, 1e-5, 0.1, "The weight of each new row.")
    stride: Param[int] = stride_param(10, paper=1)
    false_alarm_interval: Param[int] = interval_param()
    sensitivity: Param[float] = rule_param(
        "the deviations by which a distance must exceed the earlier ones", 100, 2.0
    )

    def check_parameters(self) -> None:
        if self.sensitivity:
            self.rule_out("false_alarm_interval", by="sensitivity")

    def start(self, setting: Setting) -> None:
        check_kept(MOST_ROWS, setting.width)
        self._nominal_flags, self._rng = setting.nominal, rng.seeded(setting.seed)
        self._first_rows = Batcher(self.reference_size)
        self._shares: Distributions | None = None

    def learn(self, reference: Block) -> None:
        """Too few rows, or predictions that nothing explains, leave it to the next rows."""
        self._first_rows.clear()
        self._shares = None
        if (size := min(MOST_ROWS, len(reference))) < LEAST_ROWS:
            return
        sample = reference[sampling.spread_evenly(size, len(reference))]
        assert sample.predictions is not None
        # The paper's outer bins are empty in the reference, so a bootstrap would never meet them.
        trimmed, self._blind = int(not self.sensitivity), math.isqrt(size)
        self._bins = QuantileBins(sample.rows, self._nominal_flags, self._blind - 2, trimmed)
        bins = self._bins.of(sample.rows, in_reference=True)
        self._shap = TreeShap(
            grow_forest(bins, _classes(sample.predictions), self.trees, self._rng)
        )
        shap = self._shap.of(bins)
        if not shap.any():
            return
        self._shares = shares = Distributions(bins, shap, self._bins.count, 1 + trimmed)
        if self.sensitivity:
            shares.observed[:] = shares.expected[:] = 0
            return
        window = calibration.resample_size(size, round(2 / self.fading))
        draws = shares.resampled(
            bins, shap, rng.resamples(self._rng, calibration.ROUNDS, size, window)
        )
        alpha = calibration.alpha_per_test(
            self.false_alarm_interval, self.stride, 1 / self.fading, 1
        )
        limit = calibration.gamma_quantile(draws, calibration.z_quantile(alpha))
        shares.limit = max(LEAST_LIMIT, limit)

    def scan(self, block: Block) -> Alarm | None:
        done = 0
        while done < len(block):
            if (shares := self._shares) is None:
                part = block[done : done + self._first_rows.missing]
                self._first_rows.scan(part, self.learn)
                done += len(part)
                continue
            bins = self._bins.of(block.rows[done : done + ROWS_AT_ONCE])
            rule = self.fading, self.stride, self.sensitivity, self._blind
            if (row := shares.follow(bins, self._shap.of(bins), *rule)) >= 0:
                self._shares, by_feature = None, shares.distances.max(axis=1)
                moved = shares.watched[order.strongest_first(by_feature, by_feature > shares.limit)]
                return Alarm(
                    done + row, float(by_feature.max()), shares.limit, tuple(moved.tolist())
                )
            done += len(bins)
        return None

    def closeness(self) -> float:
        if (shares := self._shares) is None:
            return math.nan
        return closeness(self.current_statistic() / shares.limit, shares.means.max() / shares.limit)

    def current_statistic(self) -> float:
        return float(self._shares.distances.max()) if self._shares else math.nan


def _classes(predictions: Floats) -> Ints:
    """Numbers the classes by their counts. A missing prediction is one more."""
    ranks = Categories(predictions[:, None], [True])
    return np.nan_to_num(ranks.of(predictions[:, None])[:, 0], nan=ranks.unseen[0]).astype(np.int64)
