package moadrift.stats.series;

import java.io.Serializable;

/**
 * Page-Hinkley test for a rise in a rate. MOA's own lacks the floor at zero.
 *
 * <p>If {@code scaled}, each step is divided by the noise of the rate so far, relative to a fair
 * coin's, so that false alarms are equally rare at any rate.
 */
public final class PageHinkley implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final double FADING = 0.9999;
  private static final int MIN_VALUES = 30;
  private static final double LEAST_NOISE = 0.3;

  private final double delta;
  private final double threshold;
  private final boolean scaled;
  private long count;
  private double mean;
  private double sum;

  public PageHinkley(double delta, double threshold, boolean scaled) {
    this.scaled = scaled;
    this.delta = delta;
    this.threshold = threshold;
  }

  /** Adds values up to the first signal; returns its index, or -1. */
  public int add(double[] values) {
    for (int i = 0; i < values.length; i++) {
      count++;
      mean += (values[i] - mean) / count;
      double noise = scaled ? Math.max(LEAST_NOISE, 2 * Math.sqrt(mean * (1 - mean))) : 1;
      sum = Math.max(0, FADING * sum + (values[i] - mean) / noise - delta);
      if (count + 1 >= MIN_VALUES && sum > threshold) {
        return i;
      }
    }
    return -1;
  }

  /** The fewest values that could raise the sum past the threshold. */
  public int valuesToSignal() {
    double largestStep = scaled ? 1 / LEAST_NOISE : 1;
    return Math.max(1, (int) ((threshold - sum) / largestStep));
  }

  public double statistic() {
    return sum;
  }

  public void reset() {
    count = 0;
    mean = 0;
    sum = 0;
  }
}
