"""The only code that imports JPype. The JVM starts at the first use of Java, never at import."""

from pathlib import Path

JARS = Path(__file__).parent.parent / "jars"
PLUGIN_JAR = JARS / "moadrift.jar"
DETECTOR_PACKAGE = "moa.classifiers.core.driftdetection"
