package moa.classifiers.core.driftdetection;

import java.util.Optional;
import moadrift.plugin.ParamOption;
import moadrift.stats.features.Merged;
import moadrift.stats.features.TwoSample;

/** The energy distance (Székely, 2002), batch by batch. */
public class Energy extends AbstractSortedBatchDetector {
  private static final long serialVersionUID = 1L;

  public ParamOption threshold = thresholdOption(preset, 0.1);

  @Override
  public String getPurposeString() {
    return "Energy distance between each feature's batches: squared gaps, summed over the values.";
  }

  @Override
  protected Optional<FixedRule> fixedRule() {
    return FixedRule.ofThreshold(threshold);
  }

  @Override
  protected double probability(Merged merged) {
    return TwoSample.squaredGapsPValue(merged, true);
  }

  @Override
  protected double statistic(Merged merged) {
    return TwoSample.energy(merged);
  }
}
