package moa.classifiers.core.driftdetection;

import java.util.Optional;
import moadrift.plugin.ParamOption;
import moadrift.stats.features.Merged;
import moadrift.stats.features.TwoSample;

/** The two-sample Kolmogorov-Smirnov test, batch by batch. */
public class KS extends AbstractSortedBatchDetector {
  private static final long serialVersionUID = 1L;

  public ParamOption alpha = alphaOption(preset);

  @Override
  public String getPurposeString() {
    return "Kolmogorov-Smirnov test of each feature's batches: the distributions' widest gap.";
  }

  @Override
  protected Optional<FixedRule> fixedRule() {
    return FixedRule.ofAlpha(alpha);
  }

  @Override
  protected double probability(Merged merged) {
    return TwoSample.ksPValue(merged);
  }
}
