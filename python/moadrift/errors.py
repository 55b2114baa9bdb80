"""The errors that users are meant to read."""

from collections.abc import Iterable


class InputError(ValueError):
    """A fault in a file, a name or a parameter. The message says where, and what is valid."""


class MoaError(RuntimeError):
    """A MOA task failed, or Java cannot be used."""


def listed(names: Iterable[object], most: int = 40) -> str:
    """Names for a message, cut short where there are very many."""
    texts = [str(name) for name in names]
    more = f" and {len(texts) - most} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + more
