"""The table of metrics. The terminal's table, the CSV files, the report and its glossary come
from it, so a new metric is a line here and the code that computes it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal, NamedTuple

from moadrift.errors import InputError, listed

SHARE, COUNT, RATIO, AMOUNT = "{:.1%}", "{:.0f}", "{:.3f}", "{:.5g}"
HIGHER, LOWER = "higher", "lower"
FEW_SCORED = 100
COMMON_SHARE = 0.8


class Metric(NamedTuple):
    heading: str
    meaning: str
    form: str
    """Spells a value in its unit."""
    better: str = ""
    shown: Literal["terminal", "report", "csv"] = "report"
    """What the terminal shows is in the report too, and everything is in the CSV files."""
    task: Literal["classification", "regression", "any"] = "any"

    def text(self, value: float | None) -> str:
        return "-" if value is None else self.form.format(value)


def metric(*about: Any, **more: Any) -> Any:
    """Declares a field with the arguments of `Metric`. None means not measured, or undefined."""
    return field(default=None, metadata={"metric": Metric(*about, **more)})


# fmt: off
@dataclass(kw_only=True)
class Quality:
    """What a run achieved, and the labels that it took."""

    accuracy: float | None = metric(
        "accuracy", "The share of the scored rows that were predicted right",
        SHARE, HIGHER, "terminal", "classification")
    balanced_accuracy: float | None = metric(
        "balanced accuracy", "The mean recall of the classes, so a rare one counts as much as any",
        SHARE, HIGHER, task="classification")
    f1: float | None = metric(
        "F1", "The mean F1 of the classes", RATIO, HIGHER, task="classification")
    kappa: float | None = metric(
        "kappa", "Cohen's kappa: 0 is as good as chance, and 1 is perfect",
        RATIO, HIGHER, task="classification")
    kappa_temporal: float | None = metric(
        "temporal kappa", "As kappa, but 0 is as good as repeating the previous label",
        RATIO, HIGHER, task="classification")
    roc_auc: float | None = metric(
        "ROC AUC", "The chance that a row of a class has a higher probability of it than a row of"
        " another; the mean over the classes", RATIO, HIGHER, task="classification")
    log_loss: float | None = metric(
        "log loss", "The mean of minus the logarithm of the true class's probability",
        RATIO, LOWER, task="classification")
    mae: float | None = metric(
        "MAE", "The mean absolute error, in the target's units",
        AMOUNT, LOWER, "terminal", "regression")
    rmse: float | None = metric(
        "RMSE", "The root mean squared error, in the target's units",
        AMOUNT, LOWER, "terminal", "regression")
    r2: float | None = metric(
        "R2", "The share of the target's variance that is explained: 0 is as good as its mean",
        RATIO, HIGHER, "terminal", "regression")
    majority_share: float | None = metric(
        "commonest class", "The accuracy of always answering the commonest class",
        SHARE, shown="csv", task="classification")
    scored: int = metric(
        "scored", "The rows after initial training that have a label", COUNT, shown="csv")
    detections: int = metric("detections", "The number of alarms", COUNT, shown="terminal")
    refits: int = metric("refits", "How often the model was refitted", COUNT, LOWER, "csv")
    req_labels: float = metric(
        "labels", "The share of the rows after initial training whose label was requested",
        SHARE, LOWER, "terminal")


@dataclass(kw_only=True)
class Scores:
    """A run beside `never`, and beside the stream's true changes. `scores.py` computes these."""

    pgucr: float | None = metric(
        "PGUCR", "Performance gain to update cost ratio: F1 / (2 × never's F1 × (1 + refits ×"
        " update cost)). Never refitting scores 0.5", RATIO, HIGHER, "terminal", "classification")
    lift_per_drift: float | None = metric(
        "lift per drift", "The accuracy gained over never, for each alarm",
        RATIO, HIGHER, task="classification")
    precision: float | None = metric(
        "alarm precision", "The changes found, over all alarms", SHARE, HIGHER)
    recall: float | None = metric(
        "changes found", "The share of the true changes that were found", SHARE, HIGHER)
    mdr: float | None = metric(
        "MDR", "Missed detection rate: the share that were not", SHARE, LOWER, "csv")
    delay: float | None = metric(
        "delay", "The mean rows from a change to the alarm that found it", "{:.1f}", LOWER)
    false_alarms: int | None = metric(
        "false alarms", "The alarms outside every change's tolerance", COUNT, LOWER, "csv")
    false_alarms_per_100k: float | None = metric(
        "false alarms per 100,000", "False alarms in 100,000 rows outside every change's tolerance",
        "{:.1f}", LOWER)
    mtfa: float | None = metric("MTFA", "The mean rows between false alarms", "{:.1f}", HIGHER)
    mtr: float | None = metric(
        "MTR", "Mean time ratio: MTFA / delay × the share of changes found", RATIO, HIGHER)


@dataclass(kw_only=True)
class Cost:
    """The time and memory that a run took after initial training."""

    dd_us_per_row: float = metric(
        "µs/row", "Microseconds of detection for each row", "{:.2f}", LOWER, "terminal")
    r_sum: float = metric(
        "R_sum s", "Seconds in predicting, detecting and refitting", RATIO, LOWER, "terminal")
    r_predict: float = metric(
        "R_predict s", "Seconds in the model's predictions", RATIO, LOWER, "csv")
    r_dd: float = metric(
        "R_DD s", "Seconds in detecting and keeping the detector", "{:.4f}", LOWER, "terminal")
    r_handle: float = metric("R_handle s", "Seconds in refitting", RATIO, LOWER, "csv")
    rro: float = metric(
        "RRO", "Relative runtime overhead: R_sum / (R_sum - R_DD)", RATIO, LOWER, "terminal")
    r_load: float = metric(
        "R_load s", "Seconds in reading the stream; not in R_sum", RATIO, LOWER, "csv")
    r_bridge: float = metric(
        "R_bridge s", "Seconds in crossing between the languages; not in R_sum",
        RATIO, LOWER, "csv")
    m_peak_mb: float | None = metric(
        "peak MB", "Peak resident memory of a process that ran only this, on Linux",
        COUNT, LOWER, "terminal")
    ram_hours: float | None = metric(
        "RAM-hours", "Peak memory in GB, times R_sum in hours", "{:.2g}", LOWER)
# fmt: on


METRICS: dict[str, Metric] = {
    each.name: each.metadata["metric"]
    for group in (Quality, Scores, Cost)
    for each in fields(group)
}
COUNTS = [
    each.name
    for group in (Quality, Scores)
    for each in fields(group)
    if each.type in (int, int | None)
]

LEADERS = [
    x.name for x in fields(Quality) if METRICS[x.name].better and METRICS[x.name].task != "any"
]
"""The metrics of a model's quality, any of which can lead tables, reports and `tune`."""


def check_leader(name: str, tasks: Collection[str]) -> None:
    """Refuses a metric that can lead none of these tasks."""
    if name not in (suited := [each for each in LEADERS if METRICS[each].task in tasks]):
        raise InputError(
            f"metric must be one of {listed(suited)} for {listed(sorted(tasks))}, got '{name}'"
        )


def leader(chosen: str | None, task: str) -> str:
    """Names the metric that leads a task's results: the chosen one, if it suits the task."""
    if chosen and METRICS[chosen].task == task:
        return chosen
    return "mae" if task == "regression" else "accuracy"


def too_few_rows(result: Mapping[str, Any]) -> str | None:
    """Says so if a percentage would claim more than the scored rows can show."""
    if not result.get("scored", FEW_SCORED) < FEW_SCORED:
        return None
    return f"Only {result['scored']:.0f} rows were scored after training: too few to compare."


def rare_classes(result: Mapping[str, Any]) -> str | None:
    """Says so if one class is so common that accuracy hides the others."""
    if not (result.get("majority_share") or 0) >= COMMON_SHARE:
        return None
    share = result["majority_share"]
    return f"Always answering the commonest class scores {share:.1%}: read balanced accuracy."
