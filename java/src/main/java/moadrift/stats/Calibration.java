package moadrift.stats;

import java.util.Arrays;
import java.util.function.DoubleSupplier;
import moadrift.stats.space.Exact;
import org.apache.commons.math3.distribution.NormalDistribution;
import org.apache.commons.math3.special.Erf;

/** From the interval between false alarms that the user asks for, to a limit on a statistic. */
public final class Calibration {
  public static final int ROUNDS = 300;

  /** A statistic that never varies must not pass its limit by a rounding error. */
  public static final double MARGIN = 1e-12;

  private static final double HIGHEST_LEVEL = 0.4;
  private static final double MOST_SKEW = 6;

  /** The formula for clumps is for high limits, and overstates them below this. */
  private static final double LEAST_Z = 2;

  /** A second test that only guards against rare values may be this much more lenient. */
  private static final double GUARD_LENIENCY = 4;
  private static final NormalDistribution NORMAL = new NormalDistribution(null, 0, 1);

  /**
   * How many rows, in runs of what length, to draw from a reference in place of a window.
   *
   * <p>They are fewer than a window, so that they stray from the reference as far as two samples do
   * from each other. Runs keep the rows' memory, and fewer rows again make up for what they cut.
   */
  public record StandIn(int rows, int run) {
    public static StandIn of(int reference, int window, double[] inflations) {
      double dependent = Arrays.stream(inflations).filter(x -> x > 1).count();
      double rows = (double) reference * window / (reference + window)
          / (1 + dependent / inflations.length / 2);
      return new StandIn((int) Math.max(2, Math.rint(rows)),
          (int) Math.rint(2 * Arrays.stream(inflations).max().orElseThrow() - 1));
    }
  }

  private Calibration() {}

  /** What a standard normal value exceeds with that chance. */
  public static double deviations(double level) {
    // The library's inverse loses digits far out in the tail, and a Newton step restores them.
    double z = NORMAL.inverseCumulativeProbability(level);
    return (Erf.erfc(-z / Math.sqrt(2)) / 2 - level) / NORMAL.density(z) - z;
  }

  public static double guardDeviations(double level) {
    return deviations(Math.min(HIGHEST_LEVEL, GUARD_LENIENCY * level));
  }

  /**
   * The level of each of {@code tests} tests, made every {@code stride} rows on the latest
   * {@code span} rows.
   *
   * <p>Overlapping windows cross a limit in clumps, of which only the first test is an alarm. At z
   * deviations a clump has about 1 + span / (z² stride) tests, so the level is a fixed point.
   */
  public static double level(double exposedRows, int stride, double span, int tests) {
    double share = stride / Math.max(exposedRows, stride) / tests;
    double chance = Math.min(HIGHEST_LEVEL, share);
    for (int step = 0; step < 4; step++) {
      double z = Math.max(LEAST_Z, deviations(chance));
      double clump = 1 + Math.max(0, span - stride) / (z * z * stride);
      // The first test of all is not part of an earlier clump, and takes its full chance.
      chance = Math.min(HIGHEST_LEVEL, share * clump / (1 + share * clump * tests));
    }
    return chance;
  }

  /**
   * Long runs can skew the draws until no statistic could pass their limit. However long the rows'
   * memory, a window that strays further than any drawn stretch does pass this one.
   */
  public static double reachable(double limit, double[] draws, int run) {
    return run > 1 ? Math.min(limit, Arrays.stream(draws).max().orElseThrow() + MARGIN) : limit;
  }

  public static double[] draws(int rounds, DoubleSupplier draw) {
    double[] draws = new double[rounds];
    Arrays.setAll(draws, round -> draw.getAsDouble());
    return draws;
  }

  /**
   * The quantile, {@code z} deviations up, of the gamma distribution with the draws' three moments.
   * That reaches levels far below one in their number. The formula is Wilson and Hilferty's.
   */
  public static double upperLimit(double[] draws, double z, boolean skewed) {
    double mean = Exact.sum(draws) / draws.length;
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
