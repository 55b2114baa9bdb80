"""The user's fitted model, and the translation between their values and the loop's numbers."""

import copy
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from moadrift.core.contract import Floats
from moadrift.core.learners import GivenModel
from moadrift.core.rows import RowCoder
from moadrift.errors import InputError, listed


class Deployed:
    """Holds a copy of the model. Models are shown rows in the form that it was fitted on."""

    def __init__(self, model: Any, training: Any) -> None:
        self.model = copy.deepcopy(model)
        self.coder = RowCoder()
        self.classes: dict[Hashable, int] = {}
        self.dtypes = dict(training.dtypes) if isinstance(training, pd.DataFrame) else {}
        named = list(getattr(model, "feature_names_in_", []))
        # LightGBM puts underscores for the spaces in names.
        spelt = {str(name).replace(" ", "_"): name for name in self.dtypes}
        named = [name if name in self.dtypes else spelt.get(name, name) for name in named]
        if named:
            self.coder.names, self.coder.width = named, len(named)
        if named or hasattr(model, "n_features_in_"):
            self.form = "frame" if named else "array"
        elif isinstance(training, list) and training and isinstance(training[0], Mapping):
            self.form = "dicts"
        else:
            self.form = "frame" if self.dtypes else "array"

    def encode_rows(self, rows: Any) -> Floats:
        """One row or several."""
        single = isinstance(rows, Mapping | pd.Series) or np.isscalar(rows)
        if not single and not isinstance(rows, pd.DataFrame) and self.coder.width != 1:
            rows = rows if hasattr(rows, "__array__") else list(rows)
            first = next(iter(rows), ())
            single = first is None or np.isscalar(first)
        return self.coder.one(rows) if single else self.coder.many(rows)

    def decode_rows(self, rows: Floats) -> Any:
        if self.form == "array" and not self.coder.codes:
            return rows
        names = self.coder.names or range(rows.shape[1])
        frame = pd.DataFrame({name: self._column(i, rows[:, i]) for i, name in enumerate(names)})
        if self.form == "dicts":
            return frame.to_dict("records")
        return frame if self.form == "frame" else frame.to_numpy(object)

    def encode_labels(self, labels: Iterable[Any]) -> Floats:
        return np.array([self._class_code(label) for label in labels], float)

    def class_names(self, codes: Floats) -> list[Any]:
        names = list(self.classes)
        return [names[int(code)] for code in codes]

    @property
    def first_model(self) -> GivenModel:
        return GivenModel(self.model, self.encode_labels, self.decode_rows)

    def _column(self, position: int, values: Floats) -> Any:
        dtype = self.dtypes.get(self.coder.names[position]) if self.coder.names else None
        if position in self.coder.codes:
            codes = np.nan_to_num(values, nan=-1).astype(int)
            words = pd.Categorical.from_codes(codes, pd.Index(list(self.coder.codes[position])))
            return words if dtype == "category" else words.astype(object)
        if dtype is not None and dtype.kind in "biu" and not (values % 1).any():
            return values.astype(bool if dtype.kind == "b" else int)
        return values

    def _class_code(self, label: Any) -> float:
        label = label.item() if isinstance(label, np.generic) else label
        if pd.isna(label) is True:
            return np.nan
        if not (isinstance(label, str) or (isinstance(label, int | float) and label % 1 == 0)):
            raise InputError(f"expected a word or a whole number as a label, got {label!r}")
        # "1" beside 1 would silently be another class.
        if isinstance(label, str) != isinstance(next(iter(self.classes), label), str):
            known = listed(map(repr, self.classes), 5)
            raise InputError(f"expected a label of the same type as {known}, got {label!r}")
        return self.classes.setdefault(label, len(self.classes))
