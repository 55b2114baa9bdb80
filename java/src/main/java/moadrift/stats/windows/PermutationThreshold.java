package moadrift.stats.windows;

import java.util.Arrays;
import moadrift.core.Verdict;
import moadrift.stats.Calibration;
import moadrift.stats.Rng;

/**
 * A permutation test that draws all its rounds only for a value over halfway to significance. It
 * fits a gamma distribution to the draws, or a normal one if not {@code skewed}. For any lower
 * value, the threshold is an estimate from the first few rounds.
 */
public final class PermutationThreshold implements ThresholdRule<PermutationThreshold.Permutable> {
  private static final long serialVersionUID = 1L;
  private static final int FIRST_ROUNDS = 24;

  /** A statistic that this rule can threshold. */
  public interface Permutable {
    /** Gives the statistic under one permutation of the rows. */
    double permuted(Rng rng);
  }

  private final double z;
  private final Rng rng;
  private final int rounds;
  private final boolean skewed;
  private double halfway = Double.NEGATIVE_INFINITY;
  private double estimate = Double.POSITIVE_INFINITY;

  public PermutationThreshold(double z, Rng rng) {
    this(z, rng, Calibration.ROUNDS, true);
  }

  public PermutationThreshold(double z, Rng rng, int rounds, boolean skewed) {
    this.z = z;
    this.rng = rng;
    this.rounds = rounds;
    this.skewed = skewed;
  }

  @Override
  public Verdict judge(double value, Permutable statistic) {
    if (value > halfway) {
      double[] first = Calibration.draws(FIRST_ROUNDS, () -> statistic.permuted(rng));
      halfway = Calibration.gammaQuantile(first, z / 2, false);
      estimate = Calibration.gammaQuantile(first, z, false);
      if (value > halfway) {
        double[] draws = new double[rounds];
        Arrays.setAll(draws, i -> i < FIRST_ROUNDS ? first[i] : statistic.permuted(rng));
        return new Verdict(value, Calibration.gammaQuantile(draws, z, skewed));
      }
    }
    return new Verdict(value, estimate);
  }
}
