package moadrift.stats;

import java.util.Arrays;
import java.util.function.DoubleSupplier;
import org.apache.commons.math3.distribution.NormalDistribution;
import org.apache.commons.math3.special.Erf;

/** From the interval between false alarms (ARL₀) that the user asks for, to a threshold. */
public final class Calibration {
  public static final int ROUNDS = 300;

  /** A statistic that never varies must not pass its threshold by a rounding error. */
  public static final double MARGIN = 1e-12;

  private static final double HIGHEST_ALPHA = 0.4;
  private static final double MOST_SKEW = 6;

  /** The formula for clumps is for high thresholds, and overstates them below this. */
  private static final double LEAST_Z = 2;

  /** A second test that only guards against rare values may be this much more lenient. */
  private static final double GUARD_LENIENCY = 4;
  private static final NormalDistribution NORMAL = new NormalDistribution(null, 0, 1);

  private Calibration() {}

  /** Gives what a standard normal value exceeds with probability {@code alpha}. */
  public static double zQuantile(double alpha) {
    // The library's inverse loses digits far out in the tail, and a Newton step restores them.
    double z = NORMAL.inverseCumulativeProbability(alpha);
    return (Erf.erfc(-z / Math.sqrt(2)) / 2 - alpha) / NORMAL.density(z) - z;
  }

  /** Gives the level of a second test, which only guards against rare values. */
  public static double guardAlpha(double alpha) {
    return Math.min(HIGHEST_ALPHA, GUARD_LENIENCY * alpha);
  }

  /**
   * Gives the level of each of {@code tests} tests, made every {@code stride} rows on the latest
   * {@code span} rows.
   *
   * <p>Overlapping windows cross a threshold in clumps, of which only the first test is an alarm.
   * At z deviations a clump has about 1 + span / (z² stride) tests, so alpha is a fixed point.
   */
  public static double alphaPerTest(double exposedRows, int stride, double span, int tests) {
    double share = stride / Math.max(exposedRows, stride) / tests;
    double alpha = Math.min(HIGHEST_ALPHA, share);
    for (int step = 0; step < 4; step++) {
      double z = Math.max(LEAST_Z, zQuantile(alpha));
      double clump = 1 + Math.max(0, span - stride) / (z * z * stride);
      // The first test of all is not part of an earlier clump, and takes its full probability.
      alpha = Math.min(HIGHEST_ALPHA, share * clump / (1 + share * clump * tests));
    }
    return alpha;
  }

  /**
   * Gives the rows of a bootstrap sample of the reference that stands for a window. It has fewer
   * than a window, so that it strays from the reference as far as two samples do from each other.
   */
  public static int resampleSize(int reference, int window) {
    return (int) Math.max(2, Math.rint((double) reference * window / (reference + window)));
  }

  public static double[] draws(int rounds, DoubleSupplier draw) {
    double[] draws = new double[rounds];
    Arrays.setAll(draws, round -> draw.getAsDouble());
    return draws;
  }

  /**
   * Gives the quantile, {@code z} deviations up, of the gamma with the draws' three moments.
   * That reaches levels far below one in their number. The formula is Wilson and Hilferty's.
   */
  public static double gammaQuantile(double[] draws, double z, boolean skewed) {
    double mean = Arrays.stream(draws).reduce(0, Double::sum) / draws.length;
    double squares = 0;
    double cubes = 0;
    for (double draw : draws) {
      squares += (draw - mean) * (draw - mean);
      cubes += (draw - mean) * (draw - mean) * (draw - mean);
    }
    double spread = Math.sqrt(squares / draws.length);
    double skew = !skewed || spread <= MARGIN
        ? 0 : Math.min(MOST_SKEW, Math.max(0, cubes / draws.length / Math.pow(spread, 3)));
    double u = z / 6 - skew / 36;
    return mean + spread * (6 * u + 6 * skew * u * u + 2 * skew * skew * u * u * u) + MARGIN;
  }
}
