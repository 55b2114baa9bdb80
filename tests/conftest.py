import os
import signal

import pytest
from hypothesis import HealthCheck, settings
from moadrift import start_java
from support import ROOT

if (DATA := ROOT.parent / "shared" / "data").exists():
    os.environ.setdefault("MOADRIFT_DATA", str(DATA))

# Idle threads that spin take the core of the other test process.
os.environ.setdefault("OMP_WAIT_POLICY", "passive")
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")

# A shell starts a background job with Ctrl-C ignored, and every child would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def short_lived_jvms():
    """A child process ends before Java's optimising compiler has repaid a third of its time."""
    start_java()
    os.environ.setdefault("MOADRIFT_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1")


@pytest.fixture(params=["java", "python"])
def lang(request):
    return request.param


@pytest.fixture
def in_pieces_of(monkeypatch):
    """Makes a small text file come in several batches, as a large one does."""

    def set_bytes(count):
        monkeypatch.setattr("moadrift.streams.byte_source.CHUNK_BYTES", count)
        monkeypatch.setattr("moadrift.streams.lines.HEAD_ROWS", 30)

    return set_bytes


@pytest.fixture
def write(tmp_path):
    def written(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return written
