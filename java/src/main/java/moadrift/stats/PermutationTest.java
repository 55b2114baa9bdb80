package moadrift.stats;

import java.io.Serializable;
import java.util.Arrays;
import java.util.function.DoubleSupplier;
import moadrift.core.Verdict;

/** Draws all its rounds only for a statistic that is over halfway to the limit. */
public final class PermutationTest implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int FIRST_ROUNDS = 24;

  private final double deviations;
  private final int rounds;
  private final boolean skewed;
  private double halfway = Double.NEGATIVE_INFINITY;

  public PermutationTest(double deviations, int rounds, boolean skewed) {
    this.deviations = deviations;
    this.rounds = rounds;
    this.skewed = skewed;
  }

  /** {@code draw} gives the statistic of one permutation. */
  public Verdict judge(double statistic, DoubleSupplier draw) {
    if (statistic > halfway) {
      double[] first = Calibration.draws(FIRST_ROUNDS, draw);
      halfway = Calibration.upperLimit(first, deviations / 2, false);
      if (statistic > halfway) {
        double[] draws = Arrays.copyOf(first, rounds);
        Arrays.setAll(draws, round -> round < FIRST_ROUNDS ? first[round] : draw.getAsDouble());
        return new Verdict(statistic, Calibration.upperLimit(draws, deviations, skewed));
      }
    }
    return new Verdict(statistic, Double.POSITIVE_INFINITY);
  }
}
