package moadrift.stats.windows;

import moadrift.stats.Calibration;

/**
 * A statistic is {@code origin} for equal samples, and grows with this {@code power} of a small
 * shift. That puts unlike statistics on the one scale on which an empirical null raises thresholds.
 */
public record Scale(double origin, int power) {
  public static final Scale LINEAR = new Scale(0, 1);
  public static final Scale SQUARED = new Scale(0, 2);

  /** Gives the shift behind a value, in units of the shift that reaches the threshold. */
  public double ratio(double value, double threshold) {
    double excess = Math.max(0, value - origin) / Math.max(Calibration.MARGIN, threshold - origin);
    return Math.pow(excess, 1.0 / power);
  }

  /** Gives what the value would be for a shift {@code factor} times as large. */
  public double stretched(double value, double factor) {
    return factor == 1 ? value : origin + (value - origin) * Math.pow(factor, power);
  }
}
