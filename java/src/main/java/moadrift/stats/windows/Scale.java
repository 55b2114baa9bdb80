package moadrift.stats.windows;

import moadrift.stats.Calibration;
import org.apache.commons.math3.util.FastMath;

/**
 * A statistic is {@code origin} for equal samples, and grows with this {@code power} of a small
 * shift. That puts unlike statistics on the one scale on which an empirical null raises thresholds.
 * One that levels off at a {@code ceiling} is straightened by Fisher's transformation.
 */
public record Scale(double origin, int power, double ceiling) {
  public static final Scale LINEAR = new Scale(0, 1);
  public static final Scale SQUARED = new Scale(0, 2);

  /** Keeps a statistic that has reached its ceiling at a finite shift. */
  private static final double HEADROOM = 1.002;

  public Scale(double origin, int power) {
    this(origin, power, Double.POSITIVE_INFINITY);
  }

  /** Gives the shift behind a value, in units of the shift that reaches the threshold. */
  public double ratio(double value, double threshold) {
    double excess = Math.max(0, excess(value)) / Math.max(Calibration.MARGIN, excess(threshold));
    return Math.pow(excess, 1.0 / power);
  }

  /** Gives what the value would be for a shift {@code factor} times as large. */
  public double stretched(double value, double factor) {
    if (factor == 1) {
      return value;
    }
    double excess = excess(value) * Math.pow(factor, power);
    return origin + (Double.isInfinite(ceiling) ? excess : room() * Math.tanh(excess));
  }

  private double excess(double value) {
    return Double.isInfinite(ceiling) ? value - origin
        : FastMath.atanh(Math.min((value - origin) / room(), 1 - Calibration.MARGIN));
  }

  private double room() {
    return HEADROOM * (ceiling - origin);
  }
}
