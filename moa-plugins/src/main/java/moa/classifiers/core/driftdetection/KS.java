package moa.classifiers.core.driftdetection;

import moadrift.plugin.ParamOption;
import moadrift.stats.features.Merged;
import moadrift.stats.features.OrderTests;

/** The two-sample Kolmogorov-Smirnov test, batch by batch. */
public class KS extends AbstractOrderTest {
  private static final long serialVersionUID = 1L;

  public ParamOption alpha = alphaOption(preset);

  @Override
  public String getPurposeString() {
    return "Kolmogorov-Smirnov test of each feature's batches: the distributions' widest gap.";
  }

  @Override
  protected double alpha() {
    return alpha.value();
  }

  @Override
  protected double chance(Merged merged, double inflation) {
    return OrderTests.ksChance(merged, inflation);
  }
}
