package moa.classifiers.core.driftdetection;

import moadrift.plugin.ParamOption;
import moadrift.stats.features.Merged;
import moadrift.stats.features.OrderTests;

/** The two-sample Cramér-von Mises test, batch by batch. */
public class CVM extends AbstractOrderTest {
  private static final long serialVersionUID = 1L;

  public ParamOption threshold = thresholdOption(preset, 0.461);

  @Override
  public String getPurposeString() {
    return "Cramér-von Mises test of each feature's batches: the mean squared gap.";
  }

  @Override
  protected double threshold() {
    return threshold.value();
  }

  @Override
  protected double chance(Merged merged, double inflation) {
    return OrderTests.squaredGapsChance(merged, false, inflation);
  }

  @Override
  protected double statistic(Merged merged) {
    return OrderTests.cramerVonMises(merged);
  }
}
