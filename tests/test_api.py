"""What `help()`, IDEs and type checkers see of the public names."""

import ast
import inspect
import re

import moadrift
import pytest
from moadrift import detectors
from moadrift.core.params import Param, declared_params
from support import python

PUBLIC = {
    name: getattr(module, name)
    for module in (moadrift, detectors)
    for name in module.__all__
    if callable(getattr(module, name))
}


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_name_has_a_summary_and_an_example(name):
    """The examples run as doctests."""
    text = inspect.cleandoc(PUBLIC[name].__doc__ or "")
    assert text.partition("\n")[0].endswith(".")
    assert ">>>" in text


@pytest.mark.parametrize("module", [moadrift, detectors], ids=["moadrift", "detectors"])
def test_every_public_name_is_exported_statically(module):
    nodes = list(ast.walk(ast.parse(inspect.getsource(module))))
    static = {node.name for node in nodes if isinstance(node, ast.alias)}
    static |= {node.id for node in nodes if isinstance(node, ast.Name)}
    assert set(module.__all__) <= static
    assert {kind.__name__ for kind in detectors.REGISTRY.values()} <= set(detectors.__all__)


@pytest.mark.parametrize("name", detectors.REGISTRY)
def test_tools_know_each_parameter(name):
    kind = detectors.REGISTRY[name]
    params = declared_params(kind)
    assert {*params, "model", "threads"} == set(inspect.signature(kind).parameters)
    for key in params:
        assert re.search(rf"(?m)^ +{key} \(", kind.__doc__)
        owner = next(each for each in kind.__mro__ if key in vars(each))
        # A type checker takes only an annotated attribute for a keyword.
        assert inspect.get_annotations(owner).get(key) == Param[type(params[key].default)], key


def test_listing_detectors_loads_neither_numba_nor_java():
    script = """
        import sys
        from moadrift.detectors import REGISTRY
        specs = [kind().spec for kind in REGISTRY.values()]
        print(len(specs), {"numba", "jpype"} & set(sys.modules))
    """
    assert python(script) == f"{len(detectors.REGISTRY)} set()"
