package moadrift.stats.series;

import java.util.stream.IntStream;

/** The split of a series whose two sides have the most different histograms, and its score. */
public record HistogramChange(double score, int split) {
  public static final int LONGEST = 10_000;

  private static final int BINS = 4;
  private static final double[] LOGS =
      IntStream.rangeClosed(0, LONGEST).mapToDouble(i -> Math.log(Math.max(1, i))).toArray();

  /** The later side's rows that the earlier side is taken to expect in its empty bins. */
  private static final double UNSEEN_ROWS = 0.7;

  /**
   * Tries the splits that leave at least so many values on either side. The bins divide the values'
   * range equally. The score is the log-likelihood ratio, or as {@code published}, the later side's
   * Kullback-Leibler divergence times the earlier side's length.
   */
  public static HistogramChange best(double[] values, int before, int after, boolean published) {
    int size = values.length;
    int[] bins = bins(values);
    int[] earlier = new int[BINS];
    int[] later = new int[BINS];
    for (int bin : bins) {
      later[bin]++;
    }
    double whole = logLikelihood(later, size);
    HistogramChange best = new HistogramChange(0, 0);
    for (int split = 0; split <= size - after; split++) {
      double score = 0;
      if (split >= before && !published) {
        score = logLikelihood(earlier, split) - whole + logLikelihood(later, size - split);
      }
      later[bins[split]]--;
      if (split >= before && published) {
        score = split * divergence(earlier, split, later, size - split);
      }
      earlier[bins[split]]++;
      // Rounding must not choose between equal scores.
      if (score > best.score + 1e-9) {
        best = new HistogramChange(score, split);
      }
    }
    return best;
  }

  /**
   * Gives what the highest log-likelihood ratio exceeds with chance {@code alpha}. Twice each ratio
   * is a chi-square of three degrees. Neighbouring splits are alike, so their number counts only by
   * its logarithm.
   */
  public static double criticalRatio(double longest, int before, int after, double alpha) {
    double reach = Math.log((longest - before) * (longest - after) / (before * after));
    double ratio = 1 - Math.log(alpha);
    for (int step = 0; step < 8; step++) {
      double density = 2 * Math.sqrt(ratio / Math.PI); // without its factor of exp(-ratio)
      ratio = Math.log(density * (2 + reach * ratio) / alpha);
    }
    return ratio;
  }

  private static int[] bins(double[] values) {
    double low = 1;
    double high = 0;
    for (double value : values) {
      low = value < low ? value : low;
      high = value > high ? value : high;
    }
    double width = (high - low) / BINS;
    int[] bins = new int[values.length];
    for (int edge = 1; edge < BINS; edge++) {
      for (int row = 0; row < bins.length; row++) {
        // The sign bit, not a branch, which would be mispredicted.
        bins[row] += (int) (Double.doubleToRawLongBits(low + edge * width - values[row]) >>> 63);
      }
    }
    return bins;
  }

  private static double logLikelihood(int[] counts, int size) {
    double total = -size * LOGS[size];
    for (int bin = 0; bin < BINS; bin++) {
      total += counts[bin] * LOGS[counts[bin]];
    }
    return total;
  }

  /** {@code later} lacks the value at the split, which {@code rest} counts. */
  private static double divergence(int[] earlier, int split, int[] later, int rest) {
    int empty = 0;
    for (int bin = 0; bin < BINS; bin++) {
      empty += earlier[bin] == 0 ? 1 : 0;
    }
    double seen = empty > 0 ? Math.log(1 - UNSEEN_ROWS / rest) : 0;
    double unseen = Math.log(UNSEEN_ROWS) - LOGS[rest] - LOGS[empty];
    double total = 0;
    for (int bin = 0; bin < BINS; bin++) {
      double expected = earlier[bin] > 0 ? seen + LOGS[earlier[bin]] - LOGS[split] : unseen;
      total += later[bin] * (LOGS[later[bin]] - LOGS[rest - 1] - expected);
    }
    return total / (rest - 1);
  }
}
