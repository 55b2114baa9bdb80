package moadrift.stats.windows;

import moadrift.core.Verdict;

/** Alarms on any value above a constant. */
public final class FixedThreshold implements ThresholdRule<WindowStatistic> {
  private static final long serialVersionUID = 1L;

  private final double threshold;

  public FixedThreshold(double threshold) {
    this.threshold = threshold;
  }

  @Override
  public Verdict judge(double value, WindowStatistic statistic) {
    return new Verdict(value, threshold);
  }
}
