package moadrift.stats.shap;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;

/**
 * The distribution of SHAP values that is observed, and the one that the features lead to expect.
 * Each is cumulative, over the bins of SHAP values, for each pair of a watched feature and a class.
 * Bins come by feature and row, and SHAP values by feature, class and row.
 */
public final class Distributions implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int SHAP_BINS = 50;

  /** The share of the mean absolute SHAP value that the watched features make up. */
  private static final double IMPORTANCE = 0.99;

  /** The distribution of one value in each bin. */
  private static final double[][] STEPS = IntStream.range(0, SHAP_BINS)
      .mapToObj(first -> IntStream.range(0, SHAP_BINS).mapToDouble(bin -> bin >= first ? 1 : 0)
      .toArray()).toArray(double[][]::new);

  private final int[] watched;
  private final int classes;
  private final int leastRows;
  private final double low;
  private final double high;

  /** The reference's rows in each bin of each watched feature. */
  private final int[][] sizes;
  private final double[][][] given;
  private final double[][] observed;
  private final double[][] expected;

  /** A feature's bin with fewer than {@code leastRows} rows leads to expect nothing new. */
  public Distributions(int[][] bins, double[][][] shap, int binCount, int leastRows) {
    this.leastRows = leastRows;
    watched = mostImportant(shap);
    classes = shap[0].length;
    var range = Arrays.stream(shap).flatMap(Arrays::stream).flatMapToDouble(Arrays::stream)
        .summaryStatistics();
    low = range.getMin();
    high = range.getMax();
    sizes = new int[watched.length][binCount];
    for (int place = 0; place < watched.length; place++) {
      for (int bin : bins[watched[place]]) {
        sizes[place][bin]++;
      }
    }
    given = new double[watched.length * classes][][];
    observed = new double[given.length][];
    expected = new double[given.length][];
    for (int pair = 0; pair < given.length; pair++) {
      tabulate(pair, bins[feature(pair)], shap[feature(pair)][pair % classes]);
    }
  }

  public int pairs() {
    return given.length;
  }

  public int feature(int pair) {
    return watched[pair / classes];
  }

  /** Starts both distributions from nothing, and not from the reference's. */
  public void clear() {
    for (int pair = 0; pair < given.length; pair++) {
      Arrays.fill(observed[pair], 0);
      Arrays.fill(expected[pair], 0);
    }
  }

  public void add(int[][] bins, double[][][] shap, int row, double weight) {
    for (int place = 0, pair = 0; place < watched.length; place++) {
      int own = bins[watched[place]][row];
      for (double[] values : shap[watched[place]]) {
        fade(observed[pair], STEPS[shapBin(values[row])], weight);
        if (sizes[place][own] >= leastRows) {
          fade(expected[pair], given[pair][own], weight);
        }
        pair++;
      }
    }
  }

  /** The Wasserstein distance, in the paper's scale. */
  public double distance(int pair) {
    return between(observed[pair], expected[pair]);
  }

  /**
   * Gives the largest distance of each line of the reference's row numbers. A row is nearer to a
   * bin's distribution that it is part of, so it weighs a little more.
   */
  public double[] resampled(int[][] bins, double[][][] shap, int[][] picks) {
    double[] largest = new double[picks.length];
    for (int pair = 0; pair < given.length; pair++) {
      int[] own = bins[feature(pair)];
      int[] counts = sizes[pair / classes];
      int[] shapBins =
          Arrays.stream(shap[feature(pair)][pair % classes]).mapToInt(this::shapBin).toArray();
      double[] weights = Arrays.stream(own).mapToDouble(bin -> 1 + 1.0 / counts[bin]).toArray();
      for (int round = 0; round < picks.length; round++) {
        double[] drawn = new double[SHAP_BINS];
        double[] loads = new double[counts.length];
        for (int row : picks[round]) {
          drawn[shapBins[row]] += weights[row];
          loads[own[row]] += weights[row];
        }
        double distance = between(cumulative(drawn, 1), mixture(given[pair], loads));
        largest[round] = Math.max(largest[round], distance / picks[round].length);
      }
    }
    return largest;
  }

  private void tabulate(int pair, int[] bins, double[] shap) {
    int[] counts = sizes[pair / classes];
    double[] overall = new double[SHAP_BINS];
    given[pair] = new double[counts.length][SHAP_BINS];
    for (int row = 0; row < bins.length; row++) {
      overall[shapBin(shap[row])]++;
      given[pair][bins[row]][shapBin(shap[row])]++;
    }
    observed[pair] = cumulative(overall, bins.length);
    expected[pair] = observed[pair].clone();
    for (int bin = 0; bin < counts.length; bin++) {
      given[pair][bin] = counts[bin] >= leastRows
          ? cumulative(given[pair][bin], counts[bin]) : observed[pair].clone();
    }
  }

  /** Equal bins over the reference's range, and one on each side. */
  private int shapBin(double value) {
    int inner = Math.min(SHAP_BINS - 2, 1 + (int) ((value - low) * (SHAP_BINS - 2) / (high - low)));
    return value < low ? 0 : value > high ? SHAP_BINS - 1 : inner;
  }

  private double between(double[] first, double[] second) {
    double total = 0;
    for (int bin = 0; bin < SHAP_BINS; bin++) {
      total += Math.abs(first[bin] - second[bin]);
    }
    return (high - low) / (SHAP_BINS - 2) * (total / SHAP_BINS);
  }

  private static int[] mostImportant(double[][][] shap) {
    double[] importance = Arrays.stream(shap).mapToDouble(
        x -> Arrays.stream(x).flatMapToDouble(Arrays::stream).map(Math::abs).sum()).toArray();
    double wanted = IMPORTANCE * Arrays.stream(importance).sum();
    int[] order = IntStream.range(0, shap.length).boxed()
        .sorted(Comparator.comparing(i -> -importance[i])).mapToInt(i -> i).toArray();
    int count = 0;
    for (double before = 0; count < order.length && before <= wanted; count++) {
      before += importance[order[count]];
    }
    return Arrays.stream(order, 0, count).sorted().toArray();
  }

  private static void fade(double[] distribution, double[] towards, double weight) {
    for (int bin = 0; bin < distribution.length; bin++) {
      distribution[bin] += weight * (towards[bin] - distribution[bin]);
    }
  }

  private static double[] mixture(double[][] distributions, double[] loads) {
    double[] mixed = new double[SHAP_BINS];
    for (int own = 0; own < loads.length; own++) {
      for (int bin = 0; bin < SHAP_BINS; bin++) {
        mixed[bin] += loads[own] * distributions[own][bin];
      }
    }
    return mixed;
  }

  private static double[] cumulative(double[] counts, int total) {
    double[] shares = new double[counts.length];
    double sum = 0;
    for (int bin = 0; bin < counts.length; bin++) {
      sum += counts[bin];
      shares[bin] = sum / total;
    }
    return shares;
  }
}
