"""Python objects as Java sees them: the other side of the interfaces in `Python.java`."""

import pickle
from functools import cache
from typing import Any, Self

import cloudpickle
import jpype
import numpy as np

import moadrift
from moadrift.bridge.crossing import (
    alarm_to_java,
    call,
    doubles,
    from_java,
    probabilities_from_java,
    traits_to_java,
    work,
)
from moadrift.bridge.jvm import java, when_started
from moadrift.bridge.learners import JavaLearner
from moadrift.core.contract import Alarm, Block, Forecast, Ints, Learner, Setting, Traits
from moadrift.core.detector import Detector, is_ours
from moadrift.core.online import fit_online
from moadrift.errors import InputError

# The scorers that Java computes itself.
METRICS = {
    "accuracy": "ACCURACY",
    "balanced_accuracy": "BALANCED_ACCURACY",
    "neg_mean_absolute_error": "ABSOLUTE_ERROR",
    "neg_mean_squared_error": "SQUARED_ERROR",
    "neg_root_mean_squared_error": "SQUARED_ERROR",
    "r2": "SQUARED_ERROR",
}


class Port:
    interface: str

    def __init__(self, target: Any) -> None:
        self.target = target

    def proxy(self) -> Any:
        """Comes back from Java as this very port."""
        interface = java(f"moadrift.bridge.Python${self.interface}")
        return jpype.JObject(jpype.JProxy(interface, inst=self, convert=True), interface)

    def save(self) -> bytes:
        return cloudpickle.dumps(self)

    def release(self) -> None:
        self.target = None


class ModelPort(Port):
    interface = "ModelPort"

    def predict(self, shared: Any, with_confidence: bool) -> Any:
        answer = work(self.target.predict, from_java(shared), bool(with_confidence))
        return doubles(np.concatenate([c for c in answer.columns if c is not None]))

    def forecast(self, shared: Any) -> Any:
        block = from_java(shared)
        if hasattr(self.target, "forecast"):
            predictions, known = work(self.target.forecast, block)
        else:
            predictions, known = work(self.target.predict, block).predictions, None
        classes, shares = known or (np.empty(0), np.empty(0))
        return doubles(np.concatenate([[len(classes)], classes, predictions, shares.ravel()]))

    def learn(self, shared: Any) -> None:
        work(self.target.learn, from_java(shared))

    def goal(self, classes: Any) -> Any:
        if not hasattr(self.target, "goal"):
            return None
        goal = self.target.goal(np.array(classes))
        metric = java("moadrift.core.Goal$Metric").valueOf(METRICS.get(goal.metric, "OTHER"))
        return java("moadrift.core.Goal")(metric, goal.balanced, doubles(goal.weights))

    def score(self, labels: Any, predictions: Any, probabilities: Any) -> float:
        forecast = Forecast(np.array(predictions), probabilities_from_java(probabilities))
        return float(work(self.target.score, np.array(labels), forecast))


class LearnerPort(Port):
    interface = "LearnerPort"

    def fit(self, shared: Any, seed: int, size: float) -> Any:
        model = work(self.target.fit_model, from_java(shared), int(seed), float(size))
        return ModelPort(model).proxy()

    def fitOnline(self, shared: Any, seed: int) -> Any:
        return ModelPort(work(fit_online, self.target, from_java(shared), int(seed))).proxy()

    def regresses(self) -> bool:
        return getattr(self.target, "regresses", False)

    def refit(self, shared: Any, seed: int, size: float) -> Any:
        refit = getattr(self.target, "refit_model", self.target.fit_model)
        model = work(refit, from_java(shared), int(seed), float(size))
        return None if model is None else ModelPort(model).proxy()


class DetectorPort(Port):
    interface = "DetectorPort"

    def traits(self) -> Any:
        # A user's subclass of one of ours must ask for made-up rows itself.
        asked = is_ours(self.target) or "warms_up" in vars(type(self.target))
        traits = Traits.of(self.target)
        return traits_to_java(traits if asked else traits._replace(warms_up=False))

    def copy(self) -> Any:
        return type(self)(self.target.copy()).proxy()

    def start(self, setting: Any) -> None:
        self.target.start(setting_from_java(setting))

    def learn(self, shared: Any) -> None:
        work(self.target.learn, self._block(shared))

    def scan(self, shared: Any) -> Any:
        block = self._block(shared)
        alarm = work(self.target.scan, block)
        if alarm is None:
            return None
        if not 0 <= getattr(alarm, "row", -1) < len(block):
            raise InputError(
                f"{self.target.name}.scan must return None or an Alarm within the block's"
                f" {len(block)} rows, got {alarm!r}"
            )
        return alarm_to_java(alarm)

    def closeness(self) -> float:
        return float(self.target.closeness())

    def statistic(self) -> float:
        return float(self.target.current_statistic())

    def rowsToNextTest(self) -> int:
        return max(1, int(work(self.target.rows_to_next_test)))

    def hindsight(self) -> Any:
        alarms = map(alarm_to_java, work(self.target.hindsight))
        return jpype.JArray(java("moadrift.core.Alarm"))(list(alarms))

    def explanation(self) -> Any:
        return jpype.JArray(jpype.JDouble, 2)(list(map(doubles, self.target.explanation())))

    def _block(self, shared: Any) -> Block:
        """A user's detector may keep or change what it is given, so it gets a copy."""
        block = from_java(shared)
        return block if is_ours(self.target) else block.copy()


@cache
def _role(name: str) -> Any:
    return getattr(java("moadrift.loop.Stopwatch$Role"), name.upper())


class JavaEventSink:
    """Leaving it ends the pipeline's work: the rest of the call is crossing."""

    def __init__(self, events: Any, stopwatch: Any) -> None:
        self.events, self.stopwatch = events, stopwatch

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.switch_to("bridge")

    def switch_to(self, role: str) -> None:
        self.stopwatch.switchTo(_role(role))

    def alarm(self, alarm: Alarm) -> None:
        call(lambda: self.events.alarm(alarm_to_java(alarm)))

    def request(self, rows: Ints) -> None:
        call(lambda: self.events.request(jpype.JArray(jpype.JLong)(np.asarray(rows, np.int64))))

    def refitted(self) -> None:
        self.events.refitted()


class PipelinePort(DetectorPort):
    interface = "PipelinePort"

    def train(self, shared: Any) -> None:
        self.target.train(self._block(shared))

    def advance(self, shared: Any, events: Any, stopwatch: Any) -> Any:
        rows = self._block(shared).rows
        with JavaEventSink(events, stopwatch) as messages:
            predictions = self.target.advance(rows, messages)
        return doubles(predictions)

    def receive(self, rows: Any, labels: Any, events: Any, stopwatch: Any) -> None:
        answer = np.array(rows), np.array(labels)
        with JavaEventSink(events, stopwatch) as messages:
            self.target.receive(*answer, messages)

    def peek(self, shared: Any) -> Any:
        return doubles(self.target.peek(self._block(shared).rows))

    def reach(self) -> int:
        return int(self.target.reach())


def detector_to_java(detector: Detector) -> Any:
    return (PipelinePort if detector.own_model else DetectorPort)(detector).proxy()


class Host:
    def detector(self, spec: Any) -> Any:
        """MOA asks for a Python detector by name, as any user would."""
        return detector_to_java(moadrift.make_detector(str(spec), "python"))

    def load(self, saved: Any) -> Any:
        return pickle.loads(bytes(saved)).proxy()


def attach_host() -> None:
    """Lets Java make and restore Python objects."""
    host = jpype.JProxy("moadrift.bridge.Python$Host", inst=Host())
    java("moadrift.bridge.Python").attach(host)


when_started(attach_host)


def learner_to_java(learner: Learner) -> Any:
    if isinstance(learner, JavaLearner):
        return learner.java
    handle = java("moadrift.bridge.Handle")(LearnerPort(learner).proxy())
    return java("moadrift.bridge.PythonLearner")(handle)


def learner_from_java(learner: Any) -> Learner:
    if isinstance(learner, java("moadrift.bridge.PythonLearner")):
        return learner.handle().port().target
    return JavaLearner(learner)


def setting_to_java(setting: Setting) -> Any:
    nominal = jpype.JArray(jpype.JBoolean)(list(setting.nominal))
    learner = learner_to_java(setting.learner)
    made = java("moadrift.plugin.MoaLearner").setting(nominal, learner, setting.seed)
    return made.withThreads(setting.threads).withClock(setting.clock)


def setting_from_java(setting: Any) -> Setting:
    nominal = tuple(np.array(setting.nominal()).tolist())
    learner, trees = learner_from_java(setting.learner()), JavaLearner(setting.trees())
    return Setting(
        nominal, learner, int(setting.seed()), trees, int(setting.threads()), bool(setting.clock())
    )
