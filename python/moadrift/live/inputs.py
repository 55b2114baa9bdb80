"""Translates between a user's rows and the loop's numbers, in both directions."""

from collections.abc import Hashable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from moadrift.core.contract import Floats
from moadrift.core.schema import Columns, Schema
from moadrift.core.schema.field import MAX_CATEGORIES, Field
from moadrift.core.schema.roles import FEATURE_ROLES, role_by_type
from moadrift.core.schema.tables import as_columns, plain_list, row_as_columns
from moadrift.errors import InputError, listed


class Inputs:
    """Codes rows, and when called gives them back in the form that the model was fitted on.

    A coded row has the schema's features and clock, which the detector watches, and then the
    columns that are carried for the model alone: times, identifiers and text.
    """

    def __init__(self, model: Any, training: Any, with_clock: bool) -> None:
        table = as_columns(training)
        if named := _fitted_names(model, table):
            table = _selected(table, named)
        self.schema = Schema(target=None)
        self.schema.with_clock = with_clock
        self.schema.settle(table)
        self.carried = {
            position: Carried(field.name, table.cells[position])
            for position, field in enumerate(self.schema.fields)
            if field.role not in FEATURE_ROLES
        }
        frame = training.dtypes if isinstance(training, pd.DataFrame) else {}
        self.dtypes = [frame.get(field.name) for field in self.schema.fields]
        if hasattr(training, "toarray"):
            self.form = "sparse"
        elif named or hasattr(model, "n_features_in_"):
            self.form = "frame" if named else "array"
        elif isinstance(training, list) and isinstance(training[0], Mapping):
            self.form = "dicts"
        else:
            self.form = "frame" if table.names else "array"

    def encode(self, rows: Any) -> Floats:
        """Codes one row or several."""
        table = row_as_columns(rows) if self._is_one_row(rows) else as_columns(rows)
        coded = self.schema.encode(table)
        if not self.carried:
            return coded
        if table.rows == 0:
            return np.empty((0, coded.shape[1] + len(self.carried)))
        if table.names and self.schema.names:
            table = _selected(table, self.schema.names)
        carried = (column.encode(table.cells[i]) for i, column in self.carried.items())
        return np.column_stack([coded, *carried])

    def is_ready(self, rows: Any) -> bool:
        """Says whether the model takes these rows as they are."""
        if self.form == "frame":
            return isinstance(rows, pd.DataFrame) and list(rows.columns) == self.schema.names
        return self.form == "array" and type(rows) is np.ndarray and rows.ndim == 2

    def __call__(self, rows: Floats) -> Any:
        if self.form in ("array", "sparse") and not (self.carried or any(self.schema.nominal)):
            from scipy.sparse import csr_matrix

            return csr_matrix(rows) if self.form == "sparse" else rows
        columns = self.schema.by_feature(rows)
        start = self.schema.width + self.schema.gives_clock
        for place, column in enumerate(self.carried.values(), start):
            # A detector that fits models of its own has only the columns that it watches.
            columns[column.name] = rows[:, place] if place < rows.shape[1] else np.zeros(len(rows))
        fields = (self.carried.get(i, field) for i, field in enumerate(self.schema.fields))
        frame = pd.DataFrame(
            {
                x.name: self._column(columns[x.name], x, dtype)
                for x, dtype in zip(fields, self.dtypes)
            },
            copy=False,
        )
        if self.form == "dicts":
            return frame.to_dict("records")
        return frame if self.form == "frame" else frame.to_numpy()

    def _column(self, coded: Floats, field: Field, dtype: Any) -> Any:
        if type(field) is Carried or not (isinstance(dtype, pd.CategoricalDtype) and field.labels):
            return _typed(field.decode(coded), field, dtype)
        # Checking the categories anew would take longer than most models take for a row.
        known = self._categories.get(field.name)
        if known is None or len(known.categories) != len(field.labels):
            known = self._categories[field.name] = pd.CategoricalDtype(field.labels, dtype.ordered)
        return pd.Categorical.from_codes(
            np.where(np.isnan(coded), -1, coded).astype(int), dtype=known
        )

    @cached_property
    def _categories(self) -> dict[Hashable, pd.CategoricalDtype]:
        return {}

    def _is_one_row(self, rows: Any) -> bool:
        if isinstance(rows, Mapping):
            embeddings = {x.name for x in self.schema.fields if x.role == "embedding"}
            return any(np.ndim(rows[name]) == (name in embeddings) for name in rows)
        if isinstance(rows, pd.Series) or np.isscalar(rows):
            return True
        is_flat = np.ndim(rows) == 1 if hasattr(rows, "ndim") else _starts_with_cell(rows)
        return is_flat and len(self.schema.fields) > 1 and len(rows) > 0


class Carried(Field):
    """A column that is coded by its type alone, so that the model gets it back as it was."""

    def __init__(self, name: Hashable, cells: Any) -> None:
        role = role_by_type(cells)
        super().__init__(name, role if role in ("number", "time") else "category")

    def encode(self, cells: Any, where: Any = None) -> Floats:
        if self.role != "category":
            return super().encode(cells)
        # Identifiers never end. Past the limit, refitted models see the first in their place.
        return np.array(
            [
                self.encode_cell(cell)
                if len(self.labels) < MAX_CATEGORIES or cell is None
                else self._codes.get(str(cell), 0.0)
                for cell in plain_list(cells)
            ]
        )

    def decode(self, values: Floats) -> Any:
        return pd.to_datetime(values, unit="s") if self.role == "time" else super().decode(values)


def _fitted_names(model: Any, table: Columns) -> list[Hashable]:
    """The columns that the model knows by name, as the training rows spell them."""
    named = list(getattr(model, "feature_names_in_", []))
    if named == [f"Column_{i}" for i in range(len(named))] and not table.names:
        return []  # LightGBM makes these up for an array,
    spelt = {str(name).replace(" ", "_"): name for name in table.names or ()}  # and these
    return [name if name in (table.names or ()) else spelt.get(name, name) for name in named]


def _selected(table: Columns, names: list[Hashable]) -> Columns:
    if table.names is None and len(table.cells) == len(names):
        return Columns(names, table.cells)
    given = dict(zip(table.names or (), table.cells))
    if given.keys() != set(names):
        found = listed(table.names) if table.names else f"{len(table.cells)} with no names"
        raise InputError(f"expected the columns {listed(names)}, got {found}")
    return Columns(names, [given[name] for name in names])


def _starts_with_cell(rows: Any) -> bool:
    is_list = isinstance(rows, list | tuple) and len(rows) > 0
    return is_list and (rows[0] is None or np.isscalar(rows[0]))


def _typed(values: Any, field: Field, dtype: Any) -> Any:
    """Gives a column the training rows' type, where it can hold these values."""
    if field.role == "embedding":
        return values
    if isinstance(dtype, pd.CategoricalDtype):
        return pd.Categorical(values, ordered=dtype.ordered)
    if isinstance(dtype, pd.DatetimeTZDtype):
        return values.tz_localize(dtype.tz, np.zeros(len(values), bool), "shift_forward")
    if values.dtype == object:
        column = pd.Series(np.where(pd.isna(values), np.nan, values), dtype=object)
        return column if dtype == np.dtype(object) else column.infer_objects()
    is_whole = dtype is not None and dtype.kind in "iu" and not (values % 1).any()
    return values.astype(int) if is_whole else values
