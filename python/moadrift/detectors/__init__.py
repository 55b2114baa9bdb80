"""One file per detector, named as its Java twin. Being here is what registers a detector.

A detector's module is imported when that detector is first used. The imports under
`TYPE_CHECKING` and `__all__` only show the classes to tools; a test keeps them complete.
"""

from collections.abc import Iterator, Mapping
from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING

from moadrift.core.contract import Alarm, Block, Setting
from moadrift.core.detector import Detector
from moadrift.core.params import Param

if TYPE_CHECKING:
    from moadrift.detectors.abcd import ABCD
    from moadrift.detectors.bdcp import BDCP
    from moadrift.detectors.bndm import BNDM
    from moadrift.detectors.c2d2 import C2D2
    from moadrift.detectors.competence import Competence
    from moadrift.detectors.csddm import CSDDM
    from moadrift.detectors.cvm import CVM
    from moadrift.detectors.d3 import D3
    from moadrift.detectors.density import Density
    from moadrift.detectors.driftlens import DriftLens
    from moadrift.detectors.energy import Energy
    from moadrift.detectors.frugal import Frugal
    from moadrift.detectors.hdddm import HDDDM
    from moadrift.detectors.ibdd import IBDD
    from moadrift.detectors.iks import IKS
    from moadrift.detectors.kdq import KDQ
    from moadrift.detectors.kifer import Kifer
    from moadrift.detectors.kimpark import KimPark
    from moadrift.detectors.ks import KS
    from moadrift.detectors.kswin import KSWIN
    from moadrift.detectors.lcode import LCODE
    from moadrift.detectors.ldd import LDD
    from moadrift.detectors.md3 import MD3
    from moadrift.detectors.mmd import MMD
    from moadrift.detectors.multiscale import Multiscale
    from moadrift.detectors.mustafa import Mustafa
    from moadrift.detectors.mw import MW
    from moadrift.detectors.never import Never
    from moadrift.detectors.nndvi import NNDVI
    from moadrift.detectors.no_change import NoChange
    from moadrift.detectors.ocdd import OCDD
    from moadrift.detectors.pcacd import PCACD
    from moadrift.detectors.periodic import Periodic
    from moadrift.detectors.pinage import Pinage
    from moadrift.detectors.qtewma import QTEWMA
    from moadrift.detectors.random import Random
    from moadrift.detectors.sampled import Sampled
    from moadrift.detectors.sand import SAND
    from moadrift.detectors.spll import SPLL
    from moadrift.detectors.studd import STUDD
    from moadrift.detectors.ttest import TTest
    from moadrift.detectors.wasserstein import Wasserstein

__all__ = [
    "ABCD",
    "BASELINES",
    "BDCP",
    "BNDM",
    "C2D2",
    "CSDDM",
    "CVM",
    "D3",
    "HDDDM",
    "IBDD",
    "IKS",
    "KDQ",
    "KS",
    "KSWIN",
    "LCODE",
    "LDD",
    "MD3",
    "MMD",
    "MW",
    "NNDVI",
    "OCDD",
    "PCACD",
    "QTEWMA",
    "REGISTRY",
    "SAND",
    "SPLL",
    "STUDD",
    "Alarm",
    "Block",
    "Competence",
    "Density",
    "Detector",
    "DriftLens",
    "Energy",
    "Frugal",
    "Kifer",
    "KimPark",
    "Multiscale",
    "Mustafa",
    "Never",
    "NoChange",
    "Param",
    "Periodic",
    "Pinage",
    "Random",
    "Sampled",
    "Setting",
    "TTest",
    "Wasserstein",
]


class _Registry(Mapping[str, type[Detector]]):
    """Our detectors' classes by name, which is also the name of each one's module."""

    names = tuple(module.name.replace("_", "-") for module in iter_modules(__path__))

    def __getitem__(self, name: str) -> type[Detector]:
        if name not in self.names:
            raise KeyError(name)
        members = vars(import_module(f"{__name__}.{name.replace('-', '_')}")).values()
        return next(x for x in members if isinstance(x, type) and vars(x).get("name") == name)

    def __contains__(self, name: object) -> bool:
        return name in self.names

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __len__(self) -> int:
        return len(self.names)


REGISTRY: Mapping[str, type[Detector]] = _Registry()
BASELINES = ["never", "no-change", "periodic", "random", "sampled"]
"""The methods that read no data."""

if not TYPE_CHECKING:  # or a misspelt name would pass for any type

    def __getattr__(name: str) -> type[Detector]:
        for key in REGISTRY:
            if key.replace("-", "") == name.lower() and REGISTRY[key].__name__ == name:
                return REGISTRY[key]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
