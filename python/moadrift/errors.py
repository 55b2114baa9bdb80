"""The errors and notes that users are meant to read."""

import logging
from collections.abc import Iterable
from importlib import import_module
from typing import Any


class InputError(ValueError):
    """A fault in a file, a name or a parameter. The message says where, and what is valid.

    Examples:
        >>> from moadrift import make_detector
        >>> try:
        ...     make_detector("periodic:every=-1")
        ... except InputError as fault:
        ...     print(fault)
        periodic: every must be a whole number from 0 to 1000000000, got '-1'
    """


class BadRow(InputError):
    """A fault in one row, which does not spoil the others."""


class NoRows(InputError):
    """A table that is empty, or has only its header."""


class MoaError(RuntimeError):
    """A MOA task failed, or Java cannot be used.

    Examples:
        >>> from moadrift import run_moa_task
        >>> try:
        ...     run_moa_task("EvaluateModel -m file:absent.model")
        ... except MoaError:
        ...     print("it failed")
        it failed
    """


def listed(names: Iterable[object], most: int = 40) -> str:
    """Names for a message, cut short where there are very many."""
    texts = [str(name) for name in names]
    more = f" and {len(texts) - most} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + more


def note(about: object, message: str) -> None:
    """Tells the user of a choice that was made for them."""
    logging.getLogger("moadrift").warning("%s: %s", about, message)


def described(failure: Exception) -> str:
    """Our own messages are complete; another library's need their type."""
    ours = isinstance(failure, InputError | MoaError | OSError)
    return str(failure) if ours else f"{type(failure).__name__}: {failure}"


def extra(module: str, name: str) -> Any:
    """Imports an optional dependency."""
    try:
        return import_module(module)
    except ImportError:
        raise InputError(f"this needs {module}: install moadrift with [{name}]") from None
