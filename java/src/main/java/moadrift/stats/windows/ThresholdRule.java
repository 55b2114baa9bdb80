package moadrift.stats.windows;

import java.io.Serializable;
import moadrift.core.Verdict;

/** Decides which values of a statistic are alarms. */
public interface ThresholdRule<S> extends Serializable {
  /** Takes the latest value of the statistic. */
  Verdict judge(double value, S statistic);
}
