"""The simulated model, for studying detectors without training anything."""

from collections.abc import Sequence

import jpype

from moadrift.bridge.jvm import java
from moadrift.bridge.learners import JavaLearner
from moadrift.core.model_spec import simulation


def simulated_learner(spec: str, changes: Sequence[int], reach: int) -> JavaLearner:
    behaviour = java("moadrift.pipeline.SimulatedLearner$Behaviour")(
        *simulation(spec).values(), jpype.JArray(jpype.JLong)(list(changes))
    )
    return JavaLearner(java("moadrift.pipeline.SimulatedLearner")(behaviour, reach))
