package moadrift.stats.series;

import java.io.Serializable;
import java.util.Arrays;
import java.util.stream.IntStream;
import moadrift.core.Alarm;
import org.apache.commons.math3.special.Gamma;

/**
 * SAND's change test: finds the split of a window of confidences at which a beta distribution of
 * lower mean explains the later part best. Prefix sums make each split's likelihood ratio O(1).
 */
public final class BetaChange implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int CUSHION = 100;
  private static final double LEAST_VARIANCE = 1e-6;

  /** The later mean must be at most this share of the earlier. */
  private static final double FALL_TO = 0.95;

  /**
   * @param stride rows between tests
   * @param guard standard errors by which the mean must also fall
   * @param floor a mean below this is a change by itself
   * @param gate no test follows a confidence above this
   */
  public record Rules(double alpha, int stride, double guard, double floor, double gate)
      implements Serializable {}

  private final Rules rules;
  private final double[] values;
  private final double[] sum;
  private final double[] squares;
  private final double[] logs;
  private final double[] logRests;
  private int size;
  private int changeAt;
  private double statistic = Double.NaN;
  private double threshold;

  public BetaChange(int capacity, Rules rules) {
    this.rules = rules;
    values = new double[capacity];
    sum = new double[capacity + 1];
    squares = new double[capacity + 1];
    logs = new double[capacity + 1];
    logRests = new double[capacity + 1];
  }

  public int size() {
    return size;
  }

  public int room() {
    return values.length - size;
  }

  public double statistic() {
    return statistic;
  }

  /** How many values the latest alarm puts behind it. */
  public int outdated() {
    return changeAt + 1;
  }

  /** Gives the largest fall of the mean at any split, as a share of one that would alarm. */
  public double closeness() {
    double variance = Math.max(0, squares[size] / size - Math.pow(sum[size] / size, 2));
    // A fall of z standard errors has a log likelihood ratio of about z² / 2.
    double z = Math.max(rules.guard, Math.sqrt(-2 * Math.log(rules.alpha)));
    return IntStream.rangeClosed(CUSHION, size - CUSHION).mapToDouble(k -> {
      double before = sum[k] / k;
      double after = (sum[size] - sum[k]) / (size - k);
      double error = Math.sqrt(variance * size / ((double) k * (size - k)));
      return (before - after) / Math.max(z * error, (1 - FALL_TO) * before);
    }).max().orElse(Double.NaN);
  }

  /** Adds confidences up to the first change. They must fit in the window. */
  public Alarm add(double[] confidences) {
    for (int i = 0; i < confidences.length; i++) {
      double confidence = confidences[i];
      append(confidence);
      if (size % rules.stride == 0 && !(confidence > rules.gate) && changed()) {
        return new Alarm(i, statistic, threshold);
      }
    }
    return null;
  }

  /** Forgets the oldest values. */
  public void drop(int count) {
    refill(Arrays.copyOfRange(values, count, size));
  }

  /** Replaces the window, and tests nothing. */
  public void refill(double[] confidences) {
    size = 0;
    Arrays.stream(confidences).forEach(this::append);
  }

  /** Keeps a confidence's logarithms finite. A missing one counts as low. */
  public static double clamped(double confidence) {
    return confidence >= 0.1 ? Math.min(confidence, 0.995) : 0.05;
  }

  private void append(double confidence) {
    double value = clamped(confidence);
    values[size] = value;
    sum[size + 1] = sum[size] + value;
    squares[size + 1] = squares[size] + value * value;
    logs[size + 1] = logs[size] + Math.log(value);
    logRests[size + 1] = logRests[size] + Math.log(1 - value);
    size++;
  }

  private boolean changed() {
    double mean = sum[size] / size;
    if (size >= CUSHION && mean < rules.floor) {
      statistic = mean;
      threshold = rules.floor;
      changeAt = size - 1;
      return true;
    }
    double guard = rules.guard * rules.guard * Math.max(0, squares[size] / size - mean * mean);
    statistic = 0;
    threshold = -Math.log(rules.alpha);
    for (int k = CUSHION; k <= size - CUSHION; k++) {
      // Both means, times both sizes: no division is needed to rule a split out.
      double before = sum[k] * (size - k);
      double after = (sum[size] - sum[k]) * k;
      if (after <= FALL_TO * before
          && (before - after) * (before - after) >= guard * size * k * (size - k)) {
        double ratio = logLikelihood(k, size, k) - logLikelihood(0, k, k);
        if (ratio > statistic) {
          statistic = ratio;
          changeAt = k;
        }
      }
    }
    return statistic >= threshold;
  }

  /** Of the values from k on, under a beta fitted by the moments of those in [from, to). */
  private double logLikelihood(int from, int to, int k) {
    double mean = (sum[to] - sum[from]) / (to - from);
    double variance = (squares[to] - squares[from]) / (to - from) - mean * mean;
    double strength = mean * (1 - mean) / Math.max(LEAST_VARIANCE, variance) - 1;
    double a = mean * strength;
    double b = (1 - mean) * strength;
    return (a - 1) * (logs[size] - logs[k]) + (b - 1) * (logRests[size] - logRests[k])
        - (size - k) * (Gamma.logGamma(a) + Gamma.logGamma(b) - Gamma.logGamma(a + b));
  }
}
