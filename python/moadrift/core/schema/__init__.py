"""What each column of a table is, and its values as the numbers that detectors take.

`tables` turns whatever holds rows into columns, `roles` guesses what each column is, and a `Field`
codes its values. `Coding` applies the fields to files, frames and single rows alike, and `Schema`
decides them from the first rows.
"""

from moadrift.core.schema.choices import ColumnName
from moadrift.core.schema.field import Field
from moadrift.core.schema.roles import Role
from moadrift.core.schema.schema import Schema
from moadrift.core.schema.tables import Columns

__all__ = ["ColumnName", "Columns", "Field", "Role", "Schema"]
