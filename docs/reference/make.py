"""Writes the reference pages from the code: `python docs/reference/make.py`.

Each page keeps what stands above its marker. A test fails while a page is out of date.
"""

import inspect
import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

import moadrift
import typer
from moadrift.bench.metrics import METRICS, Cost, Quality, Scores
from moadrift.cli import app
from moadrift.core.config import DEFAULT_DETECTOR, LoopOptions, ReadOptions
from moadrift.core.contract import Alarm, Change
from moadrift.core.params import declared_params, shown
from moadrift.detectors import BASELINES, REGISTRY, Detector
from moadrift.live.live import Step
from moadrift.monitoring.report import Report

FOLDER = Path(__file__).parent
MARKER = "<!-- make.py writes the rest of this page from the code. -->"
SHARED_OPTIONS = {"Options of the loop": LoopOptions, "Options for reading": ReadOptions}
NEEDS = {
    "nothing": "no data",
    "features": "only features",
    "model": "a model's outputs",
    "labels": "labels",
}
# The members that users call. The others are for subclasses, or for moadrift itself.
MEMBERS = {
    Detector: "fit update update_many detect statistic schema warning_detected get_params spec"
    " reset copy clone save",
    moadrift.Schema: "roles features feature_names left_out fit encode",
    moadrift.Live: "push label scores original_serves export classes pending req_labels"
    " labels_taken refits save",
    moadrift.Result: "agrees_with",
    Report: "save",
}


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [[cell.replace("|", r"\|") for cell in row] for row in rows]
    return "\n".join(f"| {' | '.join(x)} |" for x in [headings, ["---"] * len(headings), *lines])


def docstring(owner: Any, without: Sequence[str] = ()) -> Iterator[str]:
    """Yields a docstring's paragraphs and sections as Markdown."""
    for part in re.split(r"\n\n(?=\S)", inspect.getdoc(owner) or ""):
        title, _, rest = part.partition(":\n")
        body = textwrap.dedent(rest)
        if title in without:
            continue
        if title in ("Args", "Attributes", "Raises"):
            entries = [" ".join(x.split()).partition(": ") for x in re.split(r"\n(?=\S)", body)]
            heading = {"Args": "Argument", "Attributes": "Attribute"}.get(title, title)
            yield table([heading, "Meaning"], [(f"`{name}`", text) for name, _, text in entries])
        elif title == "Examples":
            yield f"```pycon\n{body}\n```"
        else:
            yield f"{title}: {body}" if title == "References" else part


def signature(name: str, owner: Any) -> str:
    """Leaves out the types, which an editor shows."""
    if isinstance(owner, property):
        return name
    plain = [
        each.replace(annotation=each.empty)
        for each in inspect.signature(owner).parameters.values()
        if each.name != "self"
    ]
    return f"{name}{inspect.Signature(plain)}"


def api() -> Iterator[str]:
    public = [getattr(moadrift, name) for name in moadrift.__all__ if name != "detectors"]
    owners = sorted([*public, Detector, Alarm, Change, Report, Step], key=lambda x: x.__name__)
    yield ", ".join(f"[`{x.__name__}`](#{x.__name__.lower()})" for x in owners)
    for owner in owners:
        yield f"## `{owner.__name__}`"
        if inspect.isfunction(owner) or owner in (moadrift.Live, moadrift.Schema):
            yield f"`{signature(owner.__name__, owner)}`"
        yield from docstring(owner)
        for name in MEMBERS.get(owner, "").split():
            yield f"**`{signature(f'.{name}', getattr(owner, name))}`**"
            yield from docstring(getattr(owner, name))


def option(param: Any, context: typer.Context) -> tuple[str, str]:
    """Gives its spelling and its help, without the types and ranges that `--help` adds."""
    spelling = re.sub(" <.*>", "", param.get_help_record(context)[0])
    default = param.default[0] if param.multiple and param.default else param.default
    has_default = not (default is None or isinstance(default, bool) or "Default" in str(param.help))
    remark = "Required." if param.required else f"Default: {default}." if has_default else ""
    return spelling, f"{param.help or ''} {remark}".strip()


def commands() -> Iterator[str]:
    group: Any = typer.main.get_command(app)
    shared = {
        each.metadata["help"]: title
        for title, options in SHARED_OPTIONS.items()
        for each in fields(options)
    }
    shared_rows: dict[str, dict[str, str]] = {title: {} for title in SHARED_OPTIONS}
    for name, command in group.commands.items():
        context, rows, titles = typer.Context(command), [], {}
        for param in command.params:
            spelling, text = option(param, context)
            if title := shared.get(param.help):
                shared_rows[title][f"`{spelling}`"] = text
                titles.setdefault(title, []).append(param.opts[0])
            else:
                rows.append((f"`{spelling}`", text))
        yield f"## `{name}`"
        yield command.help
        if rows:
            yield table(["Option", "Meaning"], rows)
        for title, options in titles.items():
            link = f"[{title}](#{title.lower().replace(' ', '-')})"
            yield f"{link}: {', '.join(f'`{x}`' for x in options)}."
    for title, texts in shared_rows.items():
        yield f"## {title}"
        yield table(["Option", "Meaning"], texts.items())


def parameters() -> Iterator[str]:
    names = sorted(REGISTRY, key=lambda name: (name != DEFAULT_DETECTOR, name in BASELINES, name))
    yield ", ".join(f"[`{name}`](#{name})" for name in names)
    for name in names:
        method = REGISTRY[name]
        yield f"## `{name}`"
        yield from docstring(method, without=("Args", "Examples"))
        yield f"The class is `{method.__name__}`. By default it needs {NEEDS[method().needs]}."
        rows = [
            (
                f"`{key}`",
                shown(param.default),
                ", ".join(param.choices) or f"{shown(param.low)} to {shown(param.high)}",
                "" if param.paper is None else shown(param.paper) + r"\*" * (not param.published),
                param.help,
            )
            for key, param in declared_params(method).items()
            if key != "preset"
        ]
        if rows:
            yield table(["Parameter", "Default", "Allowed", "Paper", "Meaning"], rows)


def glossary() -> Iterator[str]:
    for group in (Quality, Scores, Cost):
        metrics = {each.name: METRICS[each.name] for each in fields(group)}
        yield f"### {group.__name__}"
        yield table(
            ["Field", "Column", "Meaning", "Better"],
            [(f"`{name}`", x.heading, x.meaning, x.better) for name, x in metrics.items()],
        )


def pages() -> Iterator[tuple[Path, str]]:
    for write in (api, commands, parameters, glossary):
        path = FOLDER / f"{write.__name__}.md"
        introduction = path.read_text("utf-8").partition(MARKER)[0]
        yield path, introduction + "\n\n".join([MARKER, *write()]) + "\n"


if __name__ == "__main__":
    for path, text in pages():
        path.write_text(text, "utf-8")
