"""Starts the JVM once, and turns its exceptions into ours."""

import atexit
import logging
import os
import shlex
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import jpype
import jpype.config

from moadrift.bridge import JARS, PLUGIN_JAR
from moadrift.bridge.jars import user_jars
from moadrift.bridge.sharing import welcome_capymoa
from moadrift.bridge.toolchain import JVM_LIBRARY, ToolchainError, java_home
from moadrift.errors import InputError, MoaError

OPTIONS = (
    # A small heap that grows on demand and no collector threads keep memory and times honest.
    "-XX:+UseSerialGC",
    "-XX:InitialRAMPercentage=0.25",
    # Signals stay the program's. Ctrl-C is raised at the next call into Python, which a running
    # task makes several times a second.
    "-Xrs",
    "--enable-native-access=ALL-UNNAMED",
    # MOA's agent for the size of a model silently skips whatever it may not look into.
    "--add-opens=java.base/java.util=ALL-UNNAMED",
    "--add-opens=java.base/java.lang=ALL-UNNAMED",
    "-Dfile.encoding=UTF-8",
    # Weka reads dates in the JVM's zone. In UTC they come back as they were written.
    "-Duser.timezone=UTC",
)

JOINED = (
    "another package, such as CapyMOA, started Java in this process, and MOA cannot look up plugins"
    " that came later. Call moadrift.start_java() before importing it"
)

_joined = False
_lock = threading.RLock()
_owner: int | None = None
_waiting: list[Callable[[], None]] = []


def start_java(*options: str, must_have: str = JVM_LIBRARY) -> None:
    """Starts the JVM with extra options such as `-Xmx8g`. Any use of Java does this by itself.

    Args:
        *options: As on `java`'s command line. They cannot apply once Java is running.
        must_have: A pattern for a file that the Java installation needs.

    Raises:
        MoaError: If there is no Java and none can be fetched.

    Examples:
        >>> start_java()
    """
    global _owner
    with _lock:
        if _owner is None:
            _launch(options, must_have)
            _owner = os.getpid()
            for prepare in _waiting:
                prepare()
        elif options:
            logging.getLogger("moadrift").warning(
                "Java is already running, so %s cannot apply. Call start_java before any other"
                " use of Java, or set MOADRIFT_JAVA_OPTIONS.",
                " ".join(options),
            )


def when_started(prepare: Callable[[], None]) -> None:
    """Makes a call as soon as the JVM runs, without starting it."""
    with _lock:
        if _owner is None:
            _waiting.append(prepare)
        else:
            prepare()


def java(name: str) -> Any:
    """The Java class of that name."""
    if _owner != os.getpid():
        check_not_forked()
        start_java()
    return _class(name)


def check_not_forked() -> None:
    if _owner not in (None, os.getpid()):
        raise MoaError("Java cannot be used in a forked process; use the 'spawn' start method")


@contextmanager
def translated_errors() -> Iterator[None]:
    try:
        yield
    except jpype.JException as thrown:
        raise translate(thrown) from None


def translate(thrown: Any) -> Exception:
    """MOA wraps a fault several times; the innermost message says what it was."""
    chain = [thrown]
    while chain[-1].getCause() is not None:
        chain.append(chain[-1].getCause())
    for cause in chain:
        if isinstance(cause, java("moadrift.core.InputException")):
            return InputError(str(cause.getMessage()))
    details = [str(cause.getMessage()) for cause in chain[:-1] if cause.getMessage()]
    error = MoaError("\n".join([str(chain[-1].toString()), *details[-1:]]).strip())
    error.add_note(str(thrown.stacktrace()))
    return error


@cache
def _class(name: str) -> Any:
    return jpype.JClass(name)


def _launch(options: tuple[str, ...], must_have: str) -> None:
    if not PLUGIN_JAR.exists():
        raise MoaError(f"{PLUGIN_JAR} is missing; in a checkout, `make jars` builds it")
    if jpype.isJVMStarted():
        _join(options)
        return
    try:
        library = next(java_home(must_have).glob(JVM_LIBRARY))
    except ToolchainError as failure:
        raise MoaError(str(failure)) from None
    # Destroying the JVM would wait for every thread that a MOA model has left running.
    jpype.config.destroy_jvm = False
    jpype.startJVM(
        *OPTIONS,
        f"-javaagent:{next(JARS.glob('sizeofag-*.jar'))}",
        *split_options(os.environ.get("MOADRIFT_JAVA_OPTIONS", "")),
        *options,
        jvmpath=str(library),
        classpath=[str(jar) for jar in [*sorted(JARS.glob("*.jar")), *user_jars()]],
        interrupt=False,
    )
    welcome_capymoa()
    atexit.register(_stop_calling_python)
    # This thread may end before the process does. JPype attaches it again, as a daemon.
    jpype.JClass("java.lang.Thread").detach()


def _join(options: tuple[str, ...]) -> None:
    """Adds our jars to a JVM that another package started. Its own MOA, if any, comes first."""
    global _joined
    if options:
        raise MoaError(f"{' '.join(options)} cannot apply: {JOINED}")
    for jar in [*sorted(JARS.glob("*.jar")), *user_jars()]:
        jpype.addClassPath(jar)
    _joined = True


def has_joined() -> bool:
    """Says whether another package started Java, so that MOA cannot find our classes by name."""
    return _joined


def _stop_calling_python() -> None:
    """JPype's thread that frees Python objects would abort a process whose Python has ended."""
    if _owner == os.getpid() and jpype.isJVMStarted():
        jpype.JClass("org.jpype.ref.JPypeReferenceQueue").getInstance().stop()


def split_options(text: str) -> list[str]:
    """Splits at spaces outside quotes. A backslash stays, since Windows paths hold them."""
    words = shlex.shlex(text, posix=True)
    words.whitespace_split, words.escape, words.commenters = True, "", ""
    return list(words)
