"""The beta-distribution change point test of SAND (Haque, Khan and Baron, AAAI 2016)."""

from typing import dataclass_transform

from moadrift.core.contract import Alarm, Block, Setting
from moadrift.core.detector import Detector, Growth
from moadrift.core.params import Param, preset_param
from moadrift.stats.series.beta_change import BetaChange, Rules


@dataclass_transform(kw_only_default=True, eq_default=False)
class _HasParameters:
    """Lets type checkers take a subclass's parameters for keywords, as `Detector` does."""


class ChangeTestParams(_HasParameters):
    """The parameters that `bdcp` and `sand` share."""

    preset: Param[str] = preset_param()
    window: Param[int] = Param(
        1000,
        200,
        1e5,
        "The most rows kept; the older half goes when it is full.",
        paper=10_000,
        published=False,
    )
    alpha: Param[float] = Param(0.001, 1e-15, 0.5, "The likelihood ratio must reach 1 / alpha.")
    stride: Param[int] = Param(20, 1, 100, "Rows between tests.", paper=1)
    guard: Param[float] = Param(
        5.5, 0, 100, "Standard errors by which the mean confidence must also fall.", 0.0
    )
    floor: Param[float] = Param(
        0.0, 0, 1, "A mean confidence below this is a change by itself.", paper=0.3
    )

    def change_test(self, gate: float) -> BetaChange:
        rules = Rules(self.alpha, self.stride, self.guard, self.floor, gate)
        return BetaChange(self.window, rules)


class BDCP(ChangeTestParams, Detector):
    """Alarms when the model's confidence falls: SAND's change test, for any model.

    It cannot see a change that leaves the model as sure as before, or makes it surer.

    Examples:
        >>> import numpy as np
        >>> random = np.random.default_rng(0)
        >>> confidences = np.r_[random.beta(9, 1, 2000), random.beta(3, 2, 500)]
        >>> BDCP().update_many(np.zeros(2500), confidences=confidences)[0]
        2019

    References:
        Haque, Khan and Baron, AAAI 2016.
    """

    needs = "model"
    reads_confidence = True
    reads_features = False
    warms_up = True
    growth = Growth(time="window", memory="window")

    def start(self, setting: Setting) -> None:
        self._test = self.change_test(gate=1)

    def learn(self, reference: Block) -> None:
        """A model is too sure of its own training rows for them to be a reference."""
        self._test.drop(self._test.size)

    def scan(self, block: Block) -> Alarm | None:
        assert block.confidences is not None
        done = 0
        while done < len(block):
            if self._test.room == 0:
                self._test.drop(self._test.size // 2)
            end = done + self._test.room
            if alarm := self._test.add(block.confidences[done:end]):
                self._test.drop(self._test.outdated)
                return alarm.after(done)
            done = end
        return None

    def closeness(self) -> float:
        return self._test.closeness()

    def current_statistic(self) -> float:
        return self._test.statistic
