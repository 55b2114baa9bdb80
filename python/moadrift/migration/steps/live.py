"""Live models: the user's model and columns, the loop, and its handlings."""

from types import MethodType
from typing import Any

import numpy as np

from moadrift.core.contract import Block
from moadrift.core.schema import Schema
from moadrift.core.state import class_of
from moadrift.migration.old import Old, rows_of
from moadrift.migration.pickles import unpickled
from moadrift.migration.upgrade import Upgrade, read_java, step


@step("Live", lang="python")
def live(old: Any, upgrade: Upgrade) -> Any:
    from moadrift.bridge.loop import Loop
    from moadrift.bridge.ports import setting_from_java

    original = upgrade.shared["original"] = _original(old._deployed, upgrade)
    stored = read_java(unpickled(old._loop).java)
    upgrade.shared["train"] = stored.train_rows
    upgrade.setting = setting_from_java(upgrade.java(stored.pipeline.setting))
    original.choose_metric(None, _some_rows(stored.pipeline, original))
    loop = object.__new__(Loop)
    loop.java = upgrade.java(stored)
    # It kept no predictions, so the scores begin now.
    journal, scores = class_of("journal")(stored.rows), class_of("scoreboard")(original.metric)
    journal.inherited = range(stored.train_rows, stored.rows)
    scores.labels = sum(not slot.open for slot in _slots(stored.labeller))
    detector = stored.pipeline.detector
    in_python = detector.class_name == "PythonDetector"
    spec = detector.made_from if in_python else detector.class_name.lower()
    return Old(
        "Live",
        _original=upgrade.keep(original),
        _loop=upgrade.keep(loop),
        _journal=upgrade.keep(journal),
        _scores=upgrade.keep(scores),
        _patience=stored.labeller.patience,
        _header={"spec": spec, "lang": "python" if in_python else "java"},
        _whole=True,
    )


def _original(deployed: Any, upgrade: Upgrade) -> Any:
    coder, model = deployed.coder, upgrade.python(deployed.model)
    inputs = object.__new__(class_of("inputs"))
    inputs.schema = Schema.from_codes(coder.names, coder.width, coder.codes)
    inputs.dtypes = [deployed.dtypes.get(field.name) for field in inputs.schema.fields]
    inputs.carried, inputs.form = {}, deployed.form
    targets = class_of("targets")(None, regresses=False)
    targets.encode(deployed.classes)
    targets.fitted = targets(targets.encode(getattr(model, "classes_", ()))).tolist()
    original = class_of("original")(model, inputs, targets)
    original.started = True
    return original


def _some_rows(pipeline: Any, original: Any) -> Block:
    """Rows on which to look for the model's threshold. Their labels do not matter."""
    keeper = getattr(pipeline, "committee", None) or pipeline.handling
    kept = keeper.examples if hasattr(keeper, "examples") else keeper.recent.blocks[-1]
    rows = _examples(kept).rows if hasattr(kept, "oldest") else rows_of(kept)
    return Block(rows, np.zeros(len(rows)))


def _slots(desk: Any) -> list[Any]:
    return [slot for row, slot in desk.slots.items() if row >= len(desk.training_labels)]


@step("Refitter", lang="python")
def refitter(old: Any, upgrade: Upgrade) -> Any:
    return upgrade.shared["original"]


@step("SklearnModel", lang="python")
def refitted_model(old: Any, upgrade: Upgrade) -> Any:
    if isinstance(old.as_input, MethodType):
        return old.changed(as_input=upgrade.keep(upgrade.shared["original"].inputs))
    return old


@step("Loop", lang="java")
def loop(old: Any, upgrade: Upgrade) -> Any:
    events = old.messages.changed("Loop$Events", doubtful=[], wants_probabilities=True)
    return old.changed(drop="messages", events=events)


@step("Desk", "Desk$Slot", "Desk$Request", lang="java")
def label_queue(old: Any, upgrade: Upgrade) -> Any:
    new = old.changed(old.class_name.replace("Desk", "LabelQueue"))
    if old.class_name != "Desk":
        return new
    # It kept no row whose label it had not asked for, so none of those can be offered.
    return new.changed(push_start=old.now + old.patience, push_end=old.now)


@step("Score$Tally", lang="java")
def class_counts(old: Any, upgrade: Upgrade) -> Any:
    return old.changed("Score$Counts")


@step("PythonDetector", lang="java")
def python_detector(old: Any, upgrade: Upgrade) -> Any:
    return old.changed(drop="needs", spec=Old("ParamOption", name="spec", given=old.made_from))


@step("StandardPipeline", lang="java")
def pipeline(old: Any, upgrade: Upgrade) -> Any:
    """The model has moved from the pipeline to its handling."""
    handling = old.handling.changed(
        drop="nominal", setting=old.setting, model=old.model, rows=old.rows
    )
    if "recent" in vars(handling):  # requests were known by their first row, and are by their last
        handling.awaited = {row + handling.window - 1: x for row, x in handling.awaited.items()}
    return old.changed(
        drop="model with_confidence awaiting_labels",
        handling=handling,
        reads_confidence=old.with_confidence,
    )


@step("BudgetPipeline", lang="java")
def budget_pipeline(old: Any, upgrade: Upgrade) -> Any:
    rows = int(old.spending.rows) + upgrade.shared["train"]
    return Old(
        "StandardPipeline",
        detector=old.detector,
        needs=old.needs,
        reads_confidence=upgrade.java(old.detector).traits().readsConfidence(),
        handling=_replayed_budget(old, upgrade),
        setting=old.setting,
        stopwatch=old.stopwatch,
        rows=rows,
        fitted_at=rows,
    )


def _replayed_budget(old: Any, upgrade: Upgrade) -> Any:
    """Gives today's handling the labelled rows that the vote had, and then the open requests."""
    from moadrift.bridge.crossing import to_java
    from moadrift.bridge.jvm import java

    examples, numbers = _examples(old.committee.examples), _numbers(old.committee.examples)
    # Where the training rows had been forgotten, the earliest labelled ones stand in.
    trained = max((numbers < upgrade.shared["train"]).sum(), min(len(numbers), 10))
    training: Any = examples[np.arange(upgrade.shared["train"]) % trained]
    training.labels[trained:] = np.nan
    parts = java("moadrift.pipeline.budget.Part")
    without = old.without.replace("_", "-")
    budget = java("moadrift.pipeline.budget.Budget")(
        old.budget, parts.named(without if without in list(parts.names()) else "nothing")
    )
    upgrade.shared["original"].started = False
    budget.start(to_java(training), upgrade.java(old.setting))
    waiting = sorted(old.questions.items())
    unlabelled = [Block(rows_of(question.row), np.full(1, np.nan)) for _, question in waiting]
    rows = np.array([*numbers[trained:], *dict(waiting)], np.int64)
    budget.replay(to_java(Block.join([examples[trained:], *unlabelled])), rows)
    return budget


def _slots_in_order(examples: Any) -> np.ndarray:
    return (examples.oldest + np.arange(examples.size)) % len(examples.rows)


def _examples(examples: Any) -> Block:
    order = _slots_in_order(examples)
    return Block(examples.values.reshape(-1, examples.width)[order], examples.labels[order])


def _numbers(examples: Any) -> np.ndarray:
    return examples.rows[_slots_in_order(examples)]
