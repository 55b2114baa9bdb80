"""The options of a run. Each one's type, default and help stand here, and nowhere else in Python.

The commands, grid files, `evaluate`, `Live`, cache keys and results all derive from these classes.
Java's `RunOptions` checks the loop's options, and says which of them are in force.
"""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field, fields
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")

DEFAULT_DETECTOR = "multiscale"


def option(
    help: str, *, default: T, metavar: str | None = None, key: str | None = None, low: int = 0
) -> T:
    """Declares an option.

    Args:
        help: For `--help` and `help(evaluate)`.
        default: None leaves the choice to the run.
        metavar: What `--help` shows for the value.
        key: Its name on the command line and in a grid file, if not the field's.
        low: The least number that those two accept.
    """
    return field(
        default=default, metadata={"help": help, "metavar": metavar, "key": key, "low": low}
    )


@dataclass(kw_only=True)
class LoopOptions:
    """How the loop treats the model and the detector."""

    train: int = option("Rows to train on, at first and at each refit.", default=500, low=1)
    handling: str | None = option(
        "What an alarm causes. Default: budget for frugal, and else replace.",
        default=None,
        metavar="replace|alpha-beta|budget|incremental",
    )
    cooldown: int | None = option(
        "The least number of rows between refits. Default: half of the training rows.", default=None
    )
    budget: float | None = option(
        "The largest share of labels that budget, incremental and sampled request. Default: 0.1;"
        " for incremental, all.",
        default=None,
    )
    query: str | None = option(
        "How incremental spends a budget. Default: random.",
        default=None,
        metavar="random|uncertainty",
    )
    without: str | None = option(
        "A part of the handling budget to switch off.", default=None, metavar="PART"
    )
    label_delay: int = option("Rows between a request for labels and its answer.", default=0)
    block: int | None = option(
        "Rows handled at once. Only times depend on it.", default=None, low=1
    )
    threads: int = option(
        "Threads that the detector may use. Only times depend on it.", default=1, low=1
    )
    seed: int = option("The random seed of the model and the detector.", default=0)


@dataclass(kw_only=True)
class ReadOptions:
    """How a stream is read."""

    class_column: str | int = option(
        "The column to predict: a name, a position from 0, first or last.",
        default="last",
        key="class",
        metavar="COLUMN",
    )
    columns: Sequence[str | int] | None = option(
        "The features, by name or position. Default: all but dates, text and identifiers.",
        default=None,
        metavar="A,B,...",
    )
    ignore: Sequence[str | int] | None = option(
        "Columns to leave out.", default=None, metavar="A,B,..."
    )
    rows: int | None = option(
        "The most rows to read. Default: all, or 100,000 of moa:.", default=None, low=1
    )
    data: Path | None = option(
        "A folder that stands in for downloads.", default=None, metavar="DIR"
    )
    delimiter: str | None = option(
        "The character between a text file's columns, or tab. Default: a guess.",
        default=None,
        metavar="CHAR",
    )
    decimal: str | None = option(
        "A text file's decimal mark. Default: a guess.", default=None, metavar=".|,"
    )
    header: str | int | None = option(
        "Whether a text file has a header, or its line from 1. Default: a guess.",
        default=None,
        metavar="yes|no|LINE",
    )


@dataclass
class RunConfig(ReadOptions, LoopOptions):
    """One detector with one model on one stream."""

    stream: Any = field(
        metadata={"help": "A path, a data set's name, `moa:OPTIONS`, a frame, a matrix or (X, y)."}
    )
    detector: Any = option(
        "A spec such as `iks:window=100`, or a detector class or object of your own.",
        default=DEFAULT_DETECTOR,
    )
    lang: str | None = option(
        "`java` or `python`. By default a spec runs in Java, and an object in its own.",
        default=None,
    )
    model: Any = option(
        "The model: forest, fast-forest, hoeffding-tree, 'moa:OPTIONS', sklearn:dotted.path,"
        " river:dotted.path or simulated.",
        default="forest",
    )
    _: KW_ONLY
    change_points: Sequence[int] | None = option(
        "The rows at which true changes begin, if the stream records none.", default=None
    )
    change_width: int | None = option("The rows that each of them takes.", default=None)
    memory: bool = option(
        "Give each run a process of its own, and measure its peak memory.", default=False
    )


def values_of(options: object, group: type) -> dict[str, Any]:
    """Returns the values that `options` has for the fields of a class above."""
    return {each.name: getattr(options, each.name) for each in fields(group)}


def given(options: LoopOptions) -> dict[str, Any]:
    """Returns the loop's options that differ from their defaults."""
    values = values_of(options, LoopOptions)
    return {name: x for name, x in values.items() if x != getattr(LoopOptions, name)}
