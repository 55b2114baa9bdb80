"""An object of format 1, of either language, as its class's name and its fields."""

import copy
from typing import Any

from moadrift.core.contract import Block, Floats


class Old:
    """Has the old object's fields as attributes. Java's are in snake case, arrays are NumPy's.

    A step may also make one, to name today's class and fields: `Old("Votes", counts=old.poll)`.
    """

    class_name = ""
    """Without its package. A nested Java class is `Outer$Inner`."""
    in_java = False

    def __init__(self, class_name: str, /, **fields: Any) -> None:
        self.class_name = class_name
        vars(self).update(fields)

    def as_dict(self) -> dict[str, Any]:
        return {k: x for k, x in vars(self).items() if k not in ("class_name", "in_java")}

    def changed(self, class_name: str = "", /, *, drop: str = "", **fields: Any) -> "Old":
        """Gives a copy under another name, without the fields in `drop`, and with those given."""
        kept = {key: x for key, x in self.as_dict().items() if key not in drop.split()}
        other = Old(class_name or self.class_name, **kept | fields)
        other.in_java = self.in_java
        return other

    def __setstate__(self, state: Any) -> None:
        for part in state if isinstance(state, tuple) else [state]:
            vars(self).update(part or {})

    def __deepcopy__(self, memo: dict[Any, Any]) -> Any:
        """Copying is how an upgrade reaches ours inside a user's own objects."""
        return memo["upgrade"].python(self) if "upgrade" in memo else copy.copy(self)

    def __repr__(self) -> str:
        return f"<old {self.class_name}: {', '.join(self.as_dict())}>"


def is_option(value: Any) -> bool:
    return isinstance(value, Old) and value.class_name == "ParamOption"


def rows_of(block: Any) -> Floats:
    """Gives the rows of either language's block."""
    if isinstance(block, Block):
        return block.rows
    return block.values[block.offset :][: block.size * block.width].reshape(-1, block.width)
