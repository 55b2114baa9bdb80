"""Parameters and exports, as users and their tools see them."""

import inspect
import pydoc

import moadrift
import pytest
from moadrift import InputError, detectors
from moadrift.core.params import preset_param
from moadrift.detectors import BASELINES, IKS, REGISTRY, Detector, Param
from support import python


class TwoRules(Detector):
    """Has a calibrated threshold and a fixed one."""

    preset = preset_param()
    interval = Param(1000, 1, 1e9, "Rows between false alarms.")
    alpha = Param(0.0, 0, 1, "If above 0, the level.", paper=0.01, published=False)

    def check_parameters(self):
        if self.alpha:
            self.rule_out("interval", by="alpha")


def test_a_parameter_that_cannot_apply_is_refused_even_at_its_default():
    with pytest.raises(InputError, match=r"^tworules: interval cannot apply with alpha=0\.5$"):
        TwoRules(alpha=0.5, interval=1000)
    with pytest.raises(InputError, match=r"alpha=0\.01, which the preset has"):
        TwoRules(preset="paper", interval=5)
    assert TwoRules(preset="paper", alpha=0, interval=5).get_params()["interval"] == 5


def test_a_parameter_that_does_not_apply_has_no_value():
    detector = TwoRules(preset="paper").clone()
    assert detector.get_params() == {"preset": "paper", "interval": None, "alpha": 0.01}
    assert TwoRules(**detector.get_params()).spec == detector.spec == "tworules:preset=paper"


def test_help_shows_each_parameter():
    assert inspect.signature(IKS).parameters["window"].default == IKS().window
    assert {"model", "threads"} < set(inspect.signature(IKS).parameters)
    shown = pydoc.render_doc(TwoRules)
    assert "alpha (0 to 1): If above 0, the level. preset=paper has 0.01 (our reconstr" in shown


def test_tools_see_every_export():
    assert {each.__name__ for each in REGISTRY.values()} <= set(dir(detectors))
    assert all(each.name == name for name, each in REGISTRY.items())
    assert [name for name, each in REGISTRY.items() if each.needs == "nothing"] == BASELINES
    for package in (moadrift, detectors):
        assert all(hasattr(package, name) for name in dir(package))


def test_a_detector_is_imported_when_it_is_used_and_numba_when_it_runs():
    script = """
        import sys
        from moadrift.detectors import IKS, REGISTRY
        print("moadrift.detectors.mmd" in sys.modules)
        made = [each() for each in REGISTRY.values()]
        print("numba" in sys.modules)
    """
    assert python(script).split() == ["False", "False"]
