"""The beta-distribution change point test of SAND (Haque, Khan and Baron, AAAI 2016)."""

from moadrift import stats
from moadrift.core.contract import Alarm, Block, Setting
from moadrift.core.detector import Detector, Growth
from moadrift.core.params import Param, preset_param


class ChangeTestParams:
    preset = preset_param()
    window = Param(
        1000, 200, 1e5, "The most rows kept; the older half goes when it is full.", paper=10_000
    )
    alpha = Param(0.001, 1e-15, 0.5, "The likelihood ratio must reach 1 / alpha.")
    stride = Param(20, 1, 100, "Rows between tests.", paper=1)
    guard = Param(5.5, 0, 100, "Standard errors by which the mean confidence must also fall.", 0.0)
    floor = Param(0.0, 0, 1, "A mean confidence below this is a change by itself.", paper=0.3)

    def change_test(self, gate: float) -> "stats.series.beta_change.BetaChange":
        rules = stats.series.beta_change.Rules(
            self.alpha, self.stride, self.guard, self.floor, gate
        )
        return stats.series.beta_change.BetaChange(self.window, rules)


class BDCP(ChangeTestParams, Detector):
    """Alarms when the model's confidence falls: SAND's change test, for any model.

    It cannot see a change that leaves the model as sure as before, or makes it surer.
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

    def current_statistic(self) -> float:
        return self._test.statistic
