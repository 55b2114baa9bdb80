package moadrift.stats.windows;

import java.io.Serializable;
import moadrift.core.Block;
import moadrift.core.Verdict;

/** Decides which values of a statistic are alarms. */
public interface ThresholdRule<S> extends Serializable {
  /** Takes the latest value of the statistic. */
  Verdict judge(double value, S statistic);

  /** Is offered the rows of a fitted table that are not in the reference. */
  default void takeTable(Block rows, S statistic) {}
}
