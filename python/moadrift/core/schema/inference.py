"""Decides a table's fields from the user's choices and its first rows."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from moadrift.core.schema import roles
from moadrift.core.schema.choices import Choices
from moadrift.core.schema.field import Field
from moadrift.core.schema.roles import FEATURE_ROLES, Role
from moadrift.core.schema.tables import Cells, declared_categories
from moadrift.errors import InputError, listed

SAMPLE_ROWS = 1000
SAMPLE_VALUES = 1 << 21


class Layout(NamedTuple):
    """Every column's field, and the positions of those with a part to play."""

    fields: list[Field]
    watched: list[int]
    clock: int | None
    declared: tuple[int, ...] = ()
    """Those whose type lists their categories."""


def sample_rows(width: int) -> int:
    """Gives the number of first rows that decide the roles."""
    return max(roles.ENOUGH_ROWS, min(SAMPLE_ROWS, SAMPLE_VALUES // max(1, width)))


def infer(
    choices: Choices,
    names: Sequence[Hashable] | None,
    sample: Sequence[Cells],
    declared: Mapping[int, list[Any]],
    earlier: Sequence[Field],
) -> Layout:
    """Decides the layout. An `earlier` field whose role stands is kept, with its codes."""
    guess = choices.guess and names is not None
    named, names = names is not None, names or range(len(sample))
    # A delimiter at the end of each line makes a column with neither name nor values.
    unused = {
        i
        for i, name in enumerate(names)
        if guess and str(name).startswith("Unnamed: ") and not roles.present(sample[i])
    }
    given = dict.fromkeys(unused, "ignored") | choices.given_roles(names, unused)
    chosen = choices.chosen(names)
    wanted = set(chosen or ())

    def role_of(i: int) -> Role:
        if i in given:
            return given[i]  # type: ignore[return-value]
        if chosen is not None and i not in wanted:
            return "time" if roles.is_time(names[i], sample[i]) else "ignored"
        if i in declared and not (guess and roles.IDENTIFIER_NAME.fullmatch(str(names[i]))):
            role: Role = "category"
        else:
            role = roles.guess_role(names[i], sample[i]) if guess else roles.role_by_type(sample[i])
        if i in wanted and role not in FEATURE_ROLES:
            return _as_feature(names[i], sample[i], role)
        return "number" if role == "empty" and not named and _is_float(sample[i]) else role

    found = [role_of(i) for i in range(len(names))]
    if not any(role in FEATURE_ROLES for role in found):
        found = [_unless_alone(names[i], x) if i not in given else x for i, x in enumerate(found)]
    fields = [
        earlier[i]
        if earlier and earlier[i].role == role
        else _field(names[i], role, sample[i], declared.get(i, []))
        for i, role in enumerate(found)
    ]
    watched = [i for i in chosen or range(len(names)) if found[i] in FEATURE_ROLES]
    if not watched:
        others = listed(f"'{field.name}' ({field.role})" for field in fields)
        raise InputError(
            f"expected a feature column, found none but {others}; the option `columns` chooses them"
        )
    clocks = [i for i, role in enumerate(found) if role == "time"]
    clock = _clock([i for i in clocks if i in given] or clocks, fields, sample)
    return Layout(fields, watched, clock, tuple(declared))


def target_field(name: Hashable, cells: Cells) -> Field:
    """Makes the field that codes the labels. Any word among them makes them all categories."""
    declared = declared_categories(cells)
    numeric = all(type(cell) in (int, float) for cell in roles.present(cells))
    if declared is None and numeric:
        return Field(name, "number" if roles.present(cells) else "empty")
    if roles.role_by_type(cells) == "time":
        raise InputError(f"column '{name}': expected numbers or categories, found dates")
    return Field(name, "category", declared or ())


def is_surprise(field: Field, cells: Cells) -> bool:
    """Says whether new cells call for another look at a role that is not yet final."""
    if field.role == "empty":
        return bool(roles.present(cells))
    if field.role == "number":
        return isinstance(cells, list | np.ndarray) and isinstance(cells[0], str)
    return field.role == "embedding" and any(np.size(x) != field.size for x in roles.present(cells))


def _is_float(cells: Cells) -> bool:
    return isinstance(cells, np.ndarray) and cells.dtype.kind == "f"


def _as_feature(name: Hashable, cells: Cells, guessed: Role) -> Role:
    role = roles.role_by_type(cells)
    if role != "number" and guessed == "time":
        raise InputError(f"column '{name}': expected numbers or categories, found dates")
    return role if role in FEATURE_ROLES else "category"


def _unless_alone(name: Hashable, role: Role) -> Role:
    """A rising count with nothing beside it is what the user means to watch."""
    counts = role == "identifier" and not roles.IDENTIFIER_NAME.fullmatch(str(name))
    return "empty" if counts else role


def _field(name: Hashable, role: Role, cells: Cells, declared: list[Any]) -> Field:
    if role == "embedding":
        return Field(name, role, size=max(map(np.size, roles.present(cells)), default=1))
    return Field(name, role, declared if role == "category" else ())


def _clock(candidates: list[int], fields: list[Field], sample: Sequence[Cells]) -> int | None:
    """Takes the first time that is in order, or else the first that can be read at all."""
    read = {i: fields[i].encode(sample[i]) for i in candidates}
    known = {i: each[~np.isnan(each)] for i, each in read.items()}
    usable = [i for i in candidates if len(known[i]) > len(read[i]) / 2]
    return max(usable, key=lambda i: roles.mostly_rises(known[i]), default=None)
