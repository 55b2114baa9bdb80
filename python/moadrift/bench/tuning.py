"""Searches one detector's parameters on the early part of a stream, and judges on the rest."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from moadrift.bench.job import Job, baselines_for
from moadrift.bench.result import Result
from moadrift.core.params import Param, declared_params
from moadrift.core.spec import format_spec, parse_spec
from moadrift.errors import InputError, extra
from moadrift.streams.reading import Reader

SPAN = 5
MOST_FINALISTS = 8


class Candidate(NamedTuple):
    spec: str
    early: Result
    rest: Result
    note: str


def tune(
    job: Job, trials: int, split: float, told: Callable[[int, str], None] = lambda *_: None
) -> list[Candidate]:
    """The best trade-offs of accuracy, labels and time, then the starting point and baselines.

    Parameters that the spec gives stay fixed.
    """
    optuna = extra("optuna", "tune")
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    detector, _ = job.method()
    name, fixed = parse_spec(job.detector)
    start = detector.get_params()
    free = {
        key: param
        for key, param in declared_params(type(detector)).items()
        if key not in fixed and param.tuned and start[key] and (param.choices or start[key] > 0)
    }
    if not free:
        raise InputError(f"{job.detector} has no parameter left to tune")
    early, rest = _parts(job, split)
    results: dict[str, Result] = {}

    def objective(trial: Any) -> tuple[float, float, float]:
        values = {key: _suggest(trial, key, param, start[key]) for key, param in free.items()}
        spec = format_spec(name, fixed | {k: v for k, v in values.items() if v != start[k]})
        trial.set_user_attr("spec", spec)
        told(trial.number + 1, spec)
        try:
            replace(job, detector=spec).method()
        except InputError:
            raise optuna.TrialPruned from None
        result = results[spec] = results.get(spec) or replace(early, detector=spec).run()
        return result.accuracy or 0, result.req_labels, result.r_sum

    study = optuna.create_study(
        directions=["maximize", "minimize", "minimize"],
        sampler=optuna.samplers.TPESampler(seed=job.seed),
    )
    study.enqueue_trial({key: start[key] for key in free})
    study.optimize(objective, n_trials=trials)
    notes = dict.fromkeys(_finalists(study.best_trials), "")
    notes |= {format_spec(name, fixed): "start"} | dict.fromkeys(baselines_for([job]), "baseline")
    return [
        Candidate(
            spec,
            results.get(spec) or replace(early, detector=spec).run(),
            replace(rest, detector=spec).run(),
            note,
        )
        for spec, note in notes.items()
    ]


def _parts(job: Job, split: float) -> tuple[Job, Job]:
    """The rest starts with the last training rows of the early part, so no row is scored twice."""
    reader = Reader(job.stream, job.rows, job.data)
    rows = sum(batch.size for batch in reader.batches())
    cut = int(rows * split)
    if not job.train < cut < rows:
        raise InputError(
            f"{reader.name}: expected an early part longer than the {job.train} training rows, and"
            f" rows after it; found {cut} of {rows}. Change --split or --train"
        )
    return replace(job, rows=cut), replace(job, rows=rows, skip=cut - job.train)


def _suggest(trial: Any, key: str, param: Param[Any], start: Any) -> Any:
    if param.choices:
        return trial.suggest_categorical(key, param.choices)
    # Levels and intervals matter only by their order of magnitude.
    span = SPAN**3 if key in ("alpha", "false_alarm_interval") else SPAN
    low, high = max(param.low, start / span), min(param.high, start * span)
    if isinstance(start, int):
        return trial.suggest_int(key, max(1, int(low)), int(high), log=True)
    return float(f"{trial.suggest_float(key, low, high, log=True):.3g}")


def _finalists(trials: list[Any]) -> list[str]:
    """One for each distinct accuracy and share of labels, spread from the most accurate down."""
    distinct: dict[tuple[float, float], str] = {}
    for trial in sorted(trials, key=lambda each: (-each.values[0], *each.values[1:])):
        distinct.setdefault(tuple(trial.values[:2]), trial.user_attrs["spec"])
    specs = list(distinct.values())
    count = min(len(specs), MOST_FINALISTS)
    return [specs[round(i * (len(specs) - 1) / max(1, count - 1))] for i in range(count)]
