"""What a user has said of the columns, which overrules any guess."""

import re
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple, get_args

from moadrift.core.schema.roles import TARGET_NAME, Role
from moadrift.errors import InputError, listed

ColumnName = str | int


class Choices(NamedTuple):
    """The arguments of `Schema`."""

    roles: Mapping[ColumnName, Role]
    columns: Sequence[ColumnName] | None
    ignore: Sequence[ColumnName]
    target: ColumnName | None
    guess: bool

    def chosen(self, names: Sequence[Hashable]) -> list[int] | None:
        """Gives the positions of the features, in the user's order, if the user chose them."""
        if self.columns is None:
            return None
        return list(dict.fromkeys(position(names, each) for each in self.columns))

    def given_roles(self, names: Sequence[Hashable], unused: set[int]) -> dict[int, Role]:
        """Gives the roles that need no guess, by position. `unused` columns are never the last."""
        given = {position(names, name): role for name, role in self.roles.items()}
        if wrong := set(given.values()) - set(get_args(Role)):
            raise InputError(f"expected roles among {listed(get_args(Role))}, got {listed(wrong)}")
        ignored = {position(names, name) for name in self.ignore}
        given |= dict.fromkeys(ignored, "ignored")
        chosen = self.chosen(names)
        if self.target == "auto":
            free = set(range(len(names))) - set(given) - set(chosen or ())
            targets = [i for i in free if self.guess and TARGET_NAME.fullmatch(str(names[i]))]
            targets = targets if len(targets) < len(names) else []
        elif self.target is None or str(self.target).lower() == "none":
            targets = []
        elif self.target == "last":
            targets = [max(set(range(len(names))) - ignored - unused, default=len(names) - 1)]
        else:
            targets = [position(names, self.target)]
        if both := set(chosen or ()) & set(targets):
            raise InputError(f"'{names[both.pop()]}' is the class, so it cannot be a feature")
        return given | dict.fromkeys(targets, "target")


def position(names: Sequence[Hashable], wanted: ColumnName) -> int:
    """Finds a column by its name in any letter case, by its position, or as `first` or `last`."""
    text = str(wanted).strip()
    if isinstance(wanted, str):
        if wanted in names:
            return names.index(wanted)
        alike = [i for i, name in enumerate(names) if str(name).casefold() == text.casefold()]
        if len(alike) == 1:
            return alike[0]
    text = {"first": "0", "last": "-1"}.get(text.lower(), text)
    if re.fullmatch(r"-?\d+", text) and -len(names) <= int(text) < len(names):
        return int(text) % len(names)
    raise InputError(
        f"no column '{wanted}'; expected one of {listed(names)},"
        f" or a position from 0 to {len(names) - 1}"
    )
