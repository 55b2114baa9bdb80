"""Opens MOA's window in this process, so that tasks can name Python detectors."""

import os
import sys
import threading

import jpype

from moadrift.bridge import ports  # noqa: F401  (a task may name a Python detector)
from moadrift.bridge.jvm import JOINED, has_joined, java, start_java
from moadrift.bridge.toolchain import JVM_LIBRARY
from moadrift.detectors import REGISTRY
from moadrift.errors import MoaError


def open_gui() -> None:
    """Does not return: MOA ends the process when its window is closed."""
    on_linux = sys.platform == "linux"
    if on_linux and not os.environ.get("DISPLAY"):
        raise MoaError("MOA's window needs a display, and DISPLAY is not set")
    # A headless Java has no window toolkit.
    start_java(must_have="lib/libawt_xawt.so" if on_linux else JVM_LIBRARY)
    if has_joined():
        raise MoaError(f"cannot open MOA's window: {JOINED}")
    try:
        java("java.awt.GraphicsEnvironment").getLocalGraphicsEnvironment()
    except jpype.JException as thrown:
        raise MoaError(f"cannot open MOA's window: {thrown.getMessage()}") from None
    java("moadrift.plugin.SpecOption").offer(*REGISTRY)
    try:
        jpype.setupGuiEnvironment(lambda: java("moa.gui.GUI").main([]))
        threading.Event().wait()
    except KeyboardInterrupt:
        # An ordinary exit would wait for the window's thread.
        java("java.lang.Runtime").getRuntime().halt(130)
