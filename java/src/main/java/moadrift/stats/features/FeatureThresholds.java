package moadrift.stats.features;

import java.io.Serializable;
import java.util.Arrays;
import java.util.function.Function;
import java.util.stream.IntStream;
import moadrift.core.Alarm;
import moadrift.core.Block;
import moadrift.stats.Closeness;
import moadrift.stats.Order;
import moadrift.stats.dependence.EmpiricalNull;

/**
 * The threshold rule of the detectors that test one feature at a time. It judges a score for each
 * feature's values, and then one for each missing share.
 */
public final class FeatureThresholds implements Serializable {
  private static final long serialVersionUID = 1L;

  /** A sliding test peaks about this much higher in a window than one test of it does. */
  private static final double PEAK_OF_SLIDING = 1.3;

  private final boolean byBatch;
  private final double naming;
  private double critical;
  private double[] factors;
  private EmpiricalNull empiricalNull;

  /**
   * {@code critical} is the threshold for independent rows. An empirical null, if there is one,
   * raises it test by test. An alarm names the features whose score passes {@code naming} times its
   * threshold. Scores are distances in a sliding window or, {@code byBatch}, each batch's -log10 p,
   * which grows as the square of a shift.
   */
  public FeatureThresholds(int width, double critical, boolean byBatch, double naming) {
    this.critical = critical;
    this.byBatch = byBatch;
    this.naming = naming;
    factors = new double[2 * width];
    Arrays.fill(factors, 1);
  }

  public double critical() {
    return critical;
  }

  public void setCritical(double value) {
    critical = value;
  }

  public boolean allowsForDependence() {
    return empiricalNull != null;
  }

  /** Starts the empirical null from the stream's first reference. */
  public void allowForDependence(Block reference, boolean[] nominal, int window) {
    empiricalNull = new EmpiricalNull(reference, nominal, window, true);
    factors = empiricalNull.factors();
  }

  /** Learns how far the scores of windows stray within a table that was given. */
  public void replay(Block table, Function<Block, double[]> scores) {
    if (empiricalNull != null) {
      empiricalNull.replay(table, scores.andThen(this::ratios));
      factors = empiricalNull.factors();
    }
  }

  /** Says whether only scores above {@link #critical} need be judged, until the next alarm. */
  public boolean isIdle() {
    return empiricalNull == null || empiricalNull.isIdle();
  }

  public double[] thresholds() {
    return Arrays.stream(factors).map(x -> critical * (byBatch ? x * x : x)).toArray();
  }

  /** Takes the latest scores, with the rows that have come since the last. */
  public Alarm judge(double[] scores, Block newRows) {
    if (empiricalNull != null) {
      empiricalNull.add(newRows);
      factors = empiricalNull.factors();
      double gain = byBatch ? PEAK_OF_SLIDING : 1;
      empiricalNull.record(Arrays.stream(ratios(scores)).map(x -> x * gain).toArray());
    }
    double[] thresholds = thresholds();
    if (IntStream.range(0, scores.length).noneMatch(test -> scores[test] > thresholds[test])) {
      return null;
    }
    int width = scores.length / 2;
    int[] worst = new int[width];
    Arrays.setAll(worst,
        i -> scores[width + i] / thresholds[width + i] > scores[i] / thresholds[i] ? width + i : i);
    double[] excess = Arrays.stream(worst).mapToDouble(i -> scores[i] / thresholds[i]).toArray();
    int[] moved = Order.strongestFirst(excess, i -> excess[i] >= naming).toArray();
    noteNewReference();
    return new Alarm(0, scores[worst[moved[0]]], thresholds[worst[moved[0]]], moved);
  }

  /** Says how near the largest shift among the tests is to one that would alarm. */
  public double closeness(double[] scores) {
    if (scores == null || !(critical > 0)) {
      return Double.NaN;
    }
    double[] ratios = ratios(scores);
    double largest = IntStream.range(0, ratios.length).mapToDouble(i -> ratios[i] / factors[i])
        .max().orElseThrow();
    return Closeness.of(largest, Closeness.usualRatio(factors.length / 2));
  }

  public void noteNewReference() {
    if (empiricalNull != null) {
      empiricalNull.noteAlarm();
      factors = empiricalNull.factors();
    }
  }

  private double[] ratios(double[] scores) {
    return Arrays.stream(scores).map(x -> byBatch ? Math.sqrt(x / critical) : x / critical)
        .toArray();
  }
}
