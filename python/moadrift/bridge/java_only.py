"""Stands for a user's Java detector that has no Python twin."""

from functools import cache
from typing import Any

from moadrift.bridge import DETECTOR_PACKAGE
from moadrift.bridge.crossing import traits_from_java
from moadrift.bridge.java_detector import java_twin
from moadrift.bridge.jvm import java, translated_errors
from moadrift.core.detector import Detector
from moadrift.core.params import Param
from moadrift.core.spec import literal
from moadrift.errors import InputError


class JavaOnly(Detector):
    lang = "java"

    def check_parameters(self) -> None:
        with translated_errors():
            java_twin(self).prepareForUse()


class _JavaOption(Param[Any]):
    def checked(self, name: str, given: Any) -> Any:
        """Java checks it."""
        return given

    @property
    def description(self) -> str:
        return self.help


@cache
def java_only(name: str) -> type[JavaOnly] | None:
    """None if the class of that name is no detector, as a helper class is not."""
    with translated_errors():
        try:
            kind = java(f"{DETECTOR_PACKAGE}.{name}")
        except (TypeError, ImportError) as failure:
            raise InputError(f"cannot load the class {name}: {failure}") from None
        is_abstract = java("java.lang.reflect.Modifier").isAbstract(kind.class_.getModifiers())
        if is_abstract or not issubclass(kind, java(f"{DETECTOR_PACKAGE}.RowChangeDetector")):
            return None
        plugin = kind()
        facts = {"__doc__": str(plugin.getPurposeString())}
        facts |= traits_from_java(plugin.traits())._asdict()
        return type(name, (JavaOnly,), facts | _params(plugin.getOptions()))


def _params(options: Any) -> dict[str, Any]:
    params = {
        str(option.getName()): _JavaOption(
            _value(option), 0, 0, str(option.getPurpose()), tuned=False
        )
        for option in options.getOptionArray()
    }
    if "preset" in params:
        options.getOption("preset").setValueViaCLIString("paper")
        for option in options.getOptionArray():
            param = params[str(option.getName())]
            param.paper = None if _value(option) == param.default else _value(option)
    return params


def _value(option: Any) -> Any:
    text = option.getValueAsCLIString()
    return None if text is None else literal(str(text))
