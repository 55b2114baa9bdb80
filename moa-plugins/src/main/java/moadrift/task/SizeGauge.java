package moadrift.task;

import java.io.Serializable;
import moa.core.SerializeUtils;

/** Measures an object's serialised size, which needs no agent and includes any Python part. */
final class SizeGauge {
  private static final int REST = 20;

  private double bytes;
  private long due = System.nanoTime();

  /** Repeats the last figure until a rest is over, so that measuring takes little of a run. */
  double recent(Serializable object) {
    return System.nanoTime() - due < 0 ? bytes : now(object);
  }

  /** NaN if the object cannot be serialised, as a user's own detector may not be. */
  double now(Serializable object) {
    long start = System.nanoTime();
    try {
      bytes = SerializeUtils.measureObjectByteSize(object);
    } catch (Exception unserialisable) {
      bytes = Double.NaN;
    }
    due = start + REST * (System.nanoTime() - start);
    return bytes;
  }
}
