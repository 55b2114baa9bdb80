"""A schema's whole state as lists, dicts, text and numbers."""

from collections.abc import Hashable, Mapping
from datetime import date
from typing import Any

import numpy as np

from moadrift.core.schema.choices import Choices
from moadrift.core.schema.coding import Coding
from moadrift.core.schema.field import Field
from moadrift.core.schema.inference import Layout
from moadrift.core.schema.tables import Unreadable, plain


def coding_data(coding: Coding) -> dict[str, Any]:
    choices = coding.choices
    return {
        "choices": choices._asdict() | {"roles": list(map(list, choices.roles.items()))},
        "named": coding.names is not None,
        "columns": list(map(_column_data, coding.fields)),
        "watched": coding.layout.watched,
        "clock": coding.clock,
        "declared": list(coding.layout.declared),
        "with_clock": coding.with_clock,
        "classes": list(coding.classes.labels),
    }


def restore_coding(coding: Coding, data: Mapping[str, Any]) -> None:
    coding.choices = Choices(**data["choices"] | {"roles": dict(data["choices"]["roles"])})
    fields = [Field(**column) for column in data["columns"]]
    for field in fields:  # JSON has turned the names of a frame's nested columns into lists
        field.name = tuple(field.name) if isinstance(field.name, list) else field.name
    coding.names = [field.name for field in fields] if data["named"] else None
    coding.with_clock = data["with_clock"]
    coding.classes = Field("class", "category", data["classes"])
    coding.arrange(Layout(fields, list(data["watched"]), data["clock"], (*data["declared"],)))


def cell_data(cell: Any) -> Any:
    """Keeps as much of a cell as deciding its column's role needs."""
    if isinstance(cell, list | tuple):
        return [cell_data(plain(each)) for each in cell]
    if isinstance(cell, Unreadable):
        return None
    if isinstance(cell, date):
        return cell.isoformat()
    return cell if isinstance(cell, str | int | float | None) else {}


def _column_data(field: Field) -> dict[str, Any]:
    name: Hashable = field.name.item() if isinstance(field.name, np.generic) else field.name
    data = {"name": name, "role": field.role, "labels": list(field.labels), "size": field.size}
    return data | ({"late": True} if field.late else {})
