"""Python objects that held a Java one."""

from typing import Any

from moadrift.migration.old import Old
from moadrift.migration.upgrade import Upgrade, step


@step("JavaDetector", lang="python")
def java_detector(old: Any, upgrade: Upgrade) -> Any:
    from moadrift.bridge.java_detector import JavaDetector

    twin = upgrade.python(old.twin)
    upgrade.begin(old)
    upgrade.let_alarm(twin)
    new = JavaDetector(twin)
    new.java = upgrade.java(old.java)
    upgrade.restore_callers(old, new)
    return new


@step("JavaModel", "JavaLearner", lang="python")
def holder(old: Old, upgrade: Upgrade) -> Any:
    from moadrift.bridge import learners

    return getattr(learners, old.class_name)(upgrade.java(vars(old)["java"]))
