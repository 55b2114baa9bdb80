package moa.classifiers.core.driftdetection;

import java.util.Optional;
import java.util.stream.IntStream;
import moadrift.core.Block;
import moadrift.core.Features;
import moadrift.plugin.ParamOption;
import moadrift.stats.features.Moments;
import org.apache.commons.math3.special.Beta;

/** Welch's t-test, batch by batch. */
public class TTest extends AbstractBatchDetector<Moments> {
  private static final long serialVersionUID = 1L;

  public ParamOption alpha = alphaOption(preset);

  @Override
  public String getPurposeString() {
    return "Welch's t-test of each feature's batches: sees a change of the mean, and nothing else.";
  }

  @Override
  protected Optional<FixedRule> fixedRule() {
    return FixedRule.ofAlpha(alpha);
  }

  @Override
  protected Moments summary(Block rows, Features features, Moments spare) {
    return Moments.of(rows, features);
  }

  @Override
  protected double[] probabilities(Moments first, Moments second) {
    return IntStream.range(0, first.count().length).mapToDouble(i -> {
      double one = first.variance()[i] / first.count()[i];
      double other = second.variance()[i] / second.count()[i];
      double t = (first.mean()[i] - second.mean()[i]) / Math.sqrt(one + other);
      // Two different constants are as far apart as can be; two equal ones are not tested.
      if (!Double.isFinite(t)) {
        return Double.isNaN(t) ? 1 : 0;
      }
      double share = one / (one + other);
      double freedom = 1 / (share * share / (first.count()[i] - 1)
          + (1 - share) * (1 - share) / (second.count()[i] - 1));
      // Each form is the precise one on its side.
      return t * t < 1 ? 1 - Beta.regularizedBeta(t * t / (freedom + t * t), 0.5, freedom / 2)
          : Beta.regularizedBeta(freedom / (freedom + t * t), freedom / 2, 0.5);
    }).toArray();
  }
}
