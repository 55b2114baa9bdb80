package moa.classifiers.core.driftdetection;

import moadrift.plugin.ParamOption;
import moadrift.stats.features.Merged;
import moadrift.stats.features.OrderTests;

/** The first Wasserstein distance, batch by batch. */
public class Wasserstein extends AbstractOrderTest {
  private static final long serialVersionUID = 1L;
  private static final double LEAST_SPREAD = 0.001;

  public ParamOption threshold = thresholdOption(preset, 0.1);

  @Override
  public String getPurposeString() {
    return "Wasserstein distance between each feature's batches: how far the values have to move.";
  }

  @Override
  protected double threshold() {
    return threshold.value();
  }

  @Override
  protected double chance(Merged merged, double inflation) {
    return OrderTests.wassersteinChance(merged, inflation);
  }

  @Override
  protected double statistic(Merged merged) {
    return OrderTests.wasserstein(merged) / Math.max(LEAST_SPREAD, OrderTests.firstSpread(merged));
  }
}
