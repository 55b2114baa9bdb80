package moa.classifiers.core.driftdetection;

import moadrift.plugin.ParamOption;
import moadrift.stats.features.Merged;
import moadrift.stats.features.OrderTests;

/** The Mann-Whitney U test, batch by batch. */
public class MW extends AbstractOrderTest {
  private static final long serialVersionUID = 1L;

  public ParamOption alpha = alphaOption(preset);

  @Override
  public String getPurposeString() {
    return "Mann-Whitney test of each feature's batches: whether values tend to rise or fall.";
  }

  @Override
  protected double alpha() {
    return alpha.value();
  }

  @Override
  protected double chance(Merged merged, double inflation) {
    return OrderTests.mannWhitneyChance(merged, inflation);
  }
}
