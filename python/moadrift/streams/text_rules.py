"""What a caller asks of the readers of text, beyond the user's options."""

from collections.abc import Callable
from typing import NamedTuple

from moadrift.core.schema import ColumnName, Schema
from moadrift.errors import InputError

MAX_SPELLINGS = 1000
Spellings = dict[str, dict[str, str]]
"""For each column of words, the first spelling of each word by its lower case."""


class TextRules(NamedTuple):
    words: Spellings
    """Those of earlier files, which the reader adds to."""
    verbatim: ColumnName | None = None
    """A column whose cells are names, so that neither letter case nor a digit may be lost."""
    on_bad_row: Callable[[InputError], None] | None = None
    """Takes the fault of a pipe's row, which is then skipped."""
    read_ahead: bool = False
    """Whether other threads may work between batches, which would disturb a timed run."""


def spellings_of(schema: Schema) -> Spellings:
    """Gives the spellings that a schema's categories have, for later files to follow."""
    found: Spellings = {}
    for field in schema.features:
        labels = field.labels[:MAX_SPELLINGS]
        if any(isinstance(label, str) for label in labels):
            words = [label for label in reversed(labels) if isinstance(label, str)]
            found[str(field.name)] = {x.lower() if len(x) > 1 else x: x for x in words}
    return found
