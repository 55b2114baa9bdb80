"""Incremental Kolmogorov-Smirnov test (dos Reis, Flach, Matwin and Batista, KDD 2016)."""

import math

from moadrift import stats
from moadrift.core.contract import Alarm, Block, Setting, check_kept
from moadrift.core.detector import Detector, Growth
from moadrift.core.params import Param, dependence_param, interval_param, preset_param
from moadrift.core.threads import feature_groups
from moadrift.errors import InputError

# Once one feature has raised the alarm, the others need only this level to be named.
NAMING_ALPHA = 0.001


class IKS(Detector):
    """Incremental Kolmogorov-Smirnov test of each feature against a fixed reference.

    At every row, the latest `window` values of a feature are compared with its reference. On an
    alarm the window becomes the reference. It cannot see a change in how features relate.
    """

    needs = "features"
    warms_up = True
    growth = Growth(time="features", memory="features window")

    preset = preset_param()
    window = Param(500, 5, 1e6, "Rows in the reference, and in the sliding window.", paper=100)
    feature = Param(-1, -1, 1e6, "The feature to watch, counted from 0; -1 watches all.", paper=0)
    false_alarm_interval = interval_param()
    dependence = dependence_param()
    alpha = Param(
        0.0,
        0,
        0.5,
        "If above 0, the level of each row's test, in place of false_alarm_interval.",
        paper=0.001,
    )

    def check_parameters(self) -> None:
        if self._critical_distance(1) >= 1:
            raise InputError(
                f"a window of {self.window} rows can never reach the level asked for;"
                " widen it, or allow more false alarms"
            )

    def start(self, setting: Setting) -> None:
        if self.feature >= setting.width:
            raise InputError(
                f"iks: feature must be below the stream's {setting.width} features,"
                f" got {self.feature}"
            )
        self._first_feature = max(0, self.feature)
        watched = setting.width if self.feature < 0 else 1
        critical = self._critical_distance(watched)
        self._naming = min(1, self._distance_at(NAMING_ALPHA / watched) / critical)
        check_kept(self.window, watched)
        features = range(self._first_feature, self._first_feature + watched)
        allows = self.dependence == "allow"
        self._test = stats.features.threaded_ks.ThreadedKs([
            stats.features.sliding_ks.SlidingKs(self.window, group, critical, allows)
            for group in feature_groups(features, setting.threads)
        ])  # fmt: skip

    def learn(self, reference: Block) -> None:
        self._test.slide(reference.rows[-self.window :])

    def scan(self, block: Block) -> Alarm | None:
        row = self._test.slide(block.rows)
        if row < 0:
            return None
        distances, thresholds = self._test.distances(), self._test.thresholds()
        moved = stats.order.strongest_first(
            distances / thresholds, distances >= self._naming * thresholds
        )
        features = tuple((self._first_feature + moved).tolist())
        alarm = Alarm(row, float(distances[moved[0]]), float(thresholds[moved[0]]), features)
        self._test.renew_reference()
        return alarm

    def current_statistic(self) -> float:
        return float(self._test.distances().max()) if self._test.has_reference() else math.nan

    def _critical_distance(self, watched: int) -> float:
        """A sliding test crosses a high distance d at about 1.5 d² times its level per row.

        So the level for an interval is a fixed point, which a few steps reach.
        """
        if self.alpha:
            return self._distance_at(self.alpha / watched)
        distance = 1.0
        for _ in range(5):
            level = 1 / (1.5 * watched * self.false_alarm_interval * distance * distance)
            distance = self._distance_at(min(0.5, level))
        return distance

    def _distance_at(self, level: float) -> float:
        return math.sqrt(-math.log(level / 2) / self.window)
