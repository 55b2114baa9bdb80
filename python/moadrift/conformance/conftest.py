import pytest

from moadrift.conformance.harness import LANGS


@pytest.fixture(params=LANGS)
def lang(request):
    return request.param
