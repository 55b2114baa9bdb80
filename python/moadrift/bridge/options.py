"""Builds MOA objects. Values are set on the objects, so that they are never parsed as options."""

from collections.abc import Mapping
from typing import Any

import jpype

from moadrift.bridge.jvm import JOINED, has_joined, java, translate, translated_errors
from moadrift.errors import InputError, listed


def from_cli(text: str, required_type: str, tasks_too: bool = False) -> Any:
    """The object that a MOA option string, written by the user, describes."""
    required = java(required_type).class_
    text = " ".join(line.strip() for line in text.strip().splitlines())
    try:
        made = java("moa.options.ClassOption").cliStringToObject(text, required, None)
    except jpype.JException as thrown:
        if has_joined():
            raise InputError(
                f"in '{text}': {translate(thrown)}\nIf that names one of moadrift's: {JOINED}"
            ) from None
        raise InputError(f"in '{text}': {_explained(thrown, required)}") from None
    gives_one = tasks_too and isinstance(made, java("moa.tasks.Task"))
    if not (
        required.isInstance(made)
        or (gives_one and required.isAssignableFrom(made.getTaskResultType()))
    ):
        raise InputError(f"in '{text}': expected a {required.getSimpleName()} and its options")
    return made


def set_options(handler: Any, values: Mapping[str, object]) -> None:
    """None leaves an option at its default."""
    with translated_errors():
        for name, value in values.items():
            if value is not None:
                handler.getOptions().getOption(jpype.JString(name)).setValueViaCLIString(str(value))


def _explained(thrown: Any, required: Any) -> str:
    """The innermost fault, followed by what would have been valid at that place."""
    valid = None
    while thrown.getCause() is not None:
        message = str(thrown.getMessage())
        if "Valid options for" in message:
            valid = message[message.index("Valid options for") :].strip()
        thrown = thrown.getCause()
    fault = str(thrown.getMessage())
    if valid is None:
        found = java("moa.core.AutoClassDiscovery").findClassesOfType("moa", required)
        short_name = java("moa.options.ClassOption").classToCLIString
        valid = "Expected one of " + listed((short_name(each, required) for each in found), 200)
    return f"{fault}\n{valid}"
