package moa.classifiers.core.driftdetection;

import java.util.Optional;
import moadrift.plugin.ParamOption;
import moadrift.stats.features.Merged;
import moadrift.stats.features.TwoSample;

/** The Mann-Whitney U test, batch by batch. */
public class MW extends AbstractSortedBatchDetector {
  private static final long serialVersionUID = 1L;

  public ParamOption alpha = alphaOption(preset);

  @Override
  public String getPurposeString() {
    return "Mann-Whitney test of each feature's batches: whether values tend to rise or fall.";
  }

  @Override
  protected Optional<FixedRule> fixedRule() {
    return FixedRule.ofAlpha(alpha);
  }

  @Override
  protected double probability(Merged merged) {
    return TwoSample.mannWhitneyPValue(merged);
  }
}
