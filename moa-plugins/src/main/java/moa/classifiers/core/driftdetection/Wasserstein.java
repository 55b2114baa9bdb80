package moa.classifiers.core.driftdetection;

import java.util.Optional;
import moadrift.plugin.ParamOption;
import moadrift.stats.features.Merged;
import moadrift.stats.features.TwoSample;

/** The first Wasserstein distance, batch by batch. */
public class Wasserstein extends AbstractSortedBatchDetector {
  private static final long serialVersionUID = 1L;
  private static final double LEAST_SPREAD = 0.001;

  public ParamOption threshold = thresholdOption(preset, 0.1);

  @Override
  public String getPurposeString() {
    return "Wasserstein distance between each feature's batches: how far the values have to move.";
  }

  @Override
  protected Optional<FixedRule> fixedRule() {
    return FixedRule.ofThreshold(threshold);
  }

  @Override
  protected double probability(Merged merged) {
    return TwoSample.wassersteinPValue(merged);
  }

  @Override
  protected double statistic(Merged merged) {
    return TwoSample.wasserstein(merged) / Math.max(LEAST_SPREAD, TwoSample.firstSpread(merged));
  }
}
