package moadrift.core;

import java.io.Serializable;
import java.util.List;

/** A drift detection method. Python's {@code Detector} has the same primitives. */
public interface Detector extends Serializable {
  Needs needs();

  /** Its needs, with all else that the loop must know about it. */
  default Traits traits() {
    return new Traits(needs(), false, "replace", false, false, false);
  }

  /** Whether one that is shown predictions can take a regressor's. */
  default boolean watchesRegressors() {
    return false;
  }

  /** Forgets everything and prepares for a stream. */
  void start(Setting setting);

  /**
   * Takes the model's training rows as the reference. A detector that is shown predictions gets
   * this call again after every refit. Without it, the first rows scanned are the reference.
   */
  default void learn(Block reference) {}

  /**
   * Consumes rows up to and including the first alarm, and renews the reference there.
   *
   * @return the alarm, with its row counted within the block, or null if all rows were consumed
   */
  Alarm scan(Block block);

  /** The test statistic at the latest row; NaN until there is one. */
  default double statistic() {
    return Double.NaN;
  }

  /** The latest test's statistic as a share of its threshold; NaN if it cannot tell. */
  default double closeness() {
    return Double.NaN;
  }

  /** How many rows can be scanned with no alarm before the last. Labels come in such steps. */
  default int rowsToNextTest() {
    return 1;
  }

  /** An offline method's alarms, counted from the stream's first row. */
  default List<Alarm> hindsight() {
    return List.of();
  }

  /** For a heat map: lines of a row's number, then one value for each feature. */
  default double[][] explanation() {
    return new double[0][];
  }

  /** Says that the detector is done with; see {@link Model#release}. */
  default void release() {}
}
