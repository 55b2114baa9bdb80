package moa.classifiers.core.driftdetection;

import moadrift.plugin.ParamOption;
import moadrift.stats.features.Merged;
import moadrift.stats.features.OrderTests;

/** The energy distance (Székely, 2002), batch by batch. */
public class Energy extends AbstractOrderTest {
  private static final long serialVersionUID = 1L;

  public ParamOption threshold = thresholdOption(preset, 0.1);

  @Override
  public String getPurposeString() {
    return "Energy distance between each feature's batches: squared gaps, summed over the values.";
  }

  @Override
  protected double threshold() {
    return threshold.value();
  }

  @Override
  protected double chance(Merged merged, double inflation) {
    return OrderTests.squaredGapsChance(merged, true, inflation);
  }

  @Override
  protected double statistic(Merged merged) {
    return OrderTests.energy(merged);
  }
}
