"""One file per detector, named as its Java twin. Being here is what registers a detector."""

from importlib import import_module
from pkgutil import iter_modules

from moadrift.core.contract import Alarm, Block, Setting
from moadrift.core.detector import Detector
from moadrift.core.params import Param

REGISTRY: dict[str, type[Detector]] = {
    member.name: member
    for module in (import_module(f"{__name__}.{found.name}") for found in iter_modules(__path__))
    for member in vars(module).values()
    if isinstance(member, type)
    and issubclass(member, Detector)
    and member.__module__ == module.__name__
}
BASELINES = [name for name, detector in REGISTRY.items() if detector.needs == "nothing"]

globals().update({detector.__name__: detector for detector in REGISTRY.values()})
__all__ = ["BASELINES", "REGISTRY", "Alarm", "Block", "Detector", "Param", "Setting"]
__all__ += [detector.__name__ for detector in REGISTRY.values()]
