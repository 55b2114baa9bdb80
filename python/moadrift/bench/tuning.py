"""Searches one detector's parameters on the early part of a stream, and judges on the rest."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from moadrift.bench.cell import make_cell
from moadrift.bench.grid import baselines_beside, check_metric, check_options_apply
from moadrift.bench.measuring import measure
from moadrift.bench.metrics import HIGHER, METRICS, leader
from moadrift.bench.result import Result
from moadrift.core.config import RunConfig
from moadrift.core.params import Param, declared_params
from moadrift.core.spec import format_spec, parse_spec
from moadrift.errors import InputError, extra
from moadrift.registry import find_detector
from moadrift.streams.labelled import open_labelled

SPAN = 5
BLOCK_ROWS = 1024
MOST_FINALISTS = 8


class Candidate(NamedTuple):
    spec: str
    early: Result
    rest: Result
    note: str


def tune(
    config: RunConfig,
    trials: int,
    split: float,
    on_trial: Callable[[int, str], None] = lambda *_: None,
    metric: str | None = None,
) -> list[Candidate]:
    """Returns the best trade-offs of `metric`, labels and time, then the start and the baselines.

    Parameters that the spec gives stay fixed.
    """
    optuna = extra("optuna", "tune")
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    first = make_cell(config, "")
    check_options_apply([first])
    check_metric(metric, [first])
    detector = find_detector(config.detector)
    name, fixed = parse_spec(config.detector)
    start = detector.get_params()
    free = {
        key: param
        for key, param in declared_params(type(detector)).items()
        if key not in fixed and param.tuned and start[key] and (param.choices or start[key] > 0)
    }
    if not free:
        raise InputError(f"{config.detector} has no parameter left to tune")
    cut = _early_rows(config, split)

    @cache
    def early(spec: str) -> Result:
        return measure(make_cell(replace(config, detector=spec, rows=cut), "").config)

    def rest(spec: str) -> Result:
        """Trains on the early part's last rows, so that no row is scored twice."""
        cell = make_cell(replace(config, detector=spec), "")
        return measure(cell.config, skip=cut - config.train)

    def objective(trial: Any) -> tuple[float, float, float]:
        values = {key: _suggest(trial, key, param, start[key]) for key, param in free.items()}
        spec = format_spec(name, fixed | {k: v for k, v in values.items() if v != start[k]})
        trial.set_user_attr("spec", spec)
        on_trial(trial.number + 1, spec)
        try:
            find_detector(spec)
        except InputError:
            raise optuna.TrialPruned from None
        result = early(spec)
        return _quality(result, leader(metric, result.task)), result.req_labels, result.r_sum

    study = optuna.create_study(
        directions=["maximize", "minimize", "minimize"],
        sampler=optuna.samplers.TPESampler(seed=config.seed),
    )
    study.enqueue_trial({key: start[key] for key in free})
    study.optimize(objective, n_trials=trials)
    notes = dict.fromkeys(_finalists(study.best_trials), "")
    notes[format_spec(name, fixed)] = "start"
    baselines = baselines_beside(config, "", [first], config.lang)
    notes |= {cell.config.detector: "baseline" for cell in baselines}
    return [Candidate(spec, early(spec), rest(spec), note) for spec, note in notes.items()]


def _quality(result: Result, name: str) -> float:
    """Returns the metric, negated if lower is better."""
    if result[name] is None:
        raise InputError(
            f"{result.stream}: {name} is undefined for {result.detector} on the early part;"
            " choose another --metric"
        )
    return result[name] if METRICS[name].better == HIGHER else -result[name]


def _early_rows(config: RunConfig, split: float) -> int:
    source, rows = open_labelled(config.stream, config), 0
    while block := source.take(BLOCK_ROWS):
        rows += len(block)
    cut = int(rows * split)
    if not config.train < cut < rows:
        raise InputError(
            f"{source.name}: expected an early part longer than the {config.train} training rows,"
            f" and rows after it; found {cut} of {rows}. Change --split or --train"
        )
    return cut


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
    """Returns specs of distinct quality and share of labels, from the best down."""
    distinct: dict[tuple[float, float], str] = {}
    for trial in sorted(trials, key=lambda each: (-each.values[0], *each.values[1:])):
        distinct.setdefault(tuple(trial.values[:2]), trial.user_attrs["spec"])
    specs = list(distinct.values())
    count = min(len(specs), MOST_FINALISTS)
    return [specs[round(i * (len(specs) - 1) / max(1, count - 1))] for i in range(count)]
