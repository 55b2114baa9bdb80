package moa.classifiers.core.driftdetection;

import java.util.Optional;
import moadrift.plugin.ParamOption;
import moadrift.stats.features.Merged;
import moadrift.stats.features.TwoSample;

/** The two-sample Cramér-von Mises test, batch by batch. */
public class CVM extends AbstractSortedBatchDetector {
  private static final long serialVersionUID = 1L;

  public ParamOption threshold = thresholdOption(preset, 0.461);

  @Override
  public String getPurposeString() {
    return "Cramér-von Mises test of each feature's batches: the mean squared gap.";
  }

  @Override
  protected Optional<FixedRule> fixedRule() {
    return FixedRule.ofThreshold(threshold);
  }

  @Override
  protected double probability(Merged merged) {
    return TwoSample.squaredGapsPValue(merged, false);
  }

  @Override
  protected double statistic(Merged merged) {
    return TwoSample.cramerVonMises(merged);
  }
}
