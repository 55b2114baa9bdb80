package moadrift.stats;

import java.io.Serializable;

/**
 * How near a test is to an alarm, which decides when a detector warns. Distances, and the largest
 * of many tests, are far above 0 on stable rows too, so nearness is counted from a statistic's
 * usual level. An instance takes the mean ratio of the tests so far for that.
 */
public final class Closeness implements Serializable {
  private static final long serialVersionUID = 1L;

  /** A single test is usually one deviation out, of the three that alarm. */
  private static final double SINGLE = 1.0 / 3;

  /** Tests between false alarms, roughly, at the default interval. */
  private static final double TESTS_APART = 500;

  private double total;
  private long count;
  private double latest = Double.NaN;

  /**
   * Lowers the ratio of a statistic to its threshold, so that a {@code usual} one is a single
   * test's. A detector then warns halfway between its usual level and its threshold.
   */
  public static double of(double ratio, double usual) {
    return usual < 1 ? 1 - (1 - ratio) * (1 - SINGLE) / (1 - Math.max(SINGLE, usual)) : Double.NaN;
  }

  /** Gives the median ratio of the largest of some tests, whose tails fall as exp(-x²). */
  public static double usualRatio(int tests) {
    return Math.sqrt(Math.log(tests / Math.log(2)) / Math.log(tests * TESTS_APART));
  }

  public void add(double ratio) {
    total += ratio;
    latest = of(ratio, total / ++count);
  }

  public double latest() {
    return latest;
  }
}
