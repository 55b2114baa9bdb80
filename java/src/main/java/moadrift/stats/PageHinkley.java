package moadrift.stats;

import java.io.Serializable;

/** Page-Hinkley test for a rise in the mean. MOA's own lacks the floor at zero. */
public final class PageHinkley implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final double FADING = 0.9999;
  private static final int MIN_VALUES = 30;

  private final double delta;
  private final double threshold;
  private long count;
  private double mean;
  private double sum;

  public PageHinkley(double delta, double threshold) {
    this.delta = delta;
    this.threshold = threshold;
  }

  /** Adds values up to the first signal; returns its index, or -1. */
  public int add(double[] values) {
    for (int i = 0; i < values.length; i++) {
      count++;
      mean += (values[i] - mean) / count;
      sum = Math.max(0, FADING * sum + values[i] - mean - delta);
      if (count + 1 >= MIN_VALUES && sum > threshold) {
        return i;
      }
    }
    return -1;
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
