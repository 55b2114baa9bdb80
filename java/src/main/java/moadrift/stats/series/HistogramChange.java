package moadrift.stats.series;

import java.io.Serializable;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Finds the split of a series whose two sides have the most different histograms.
 *
 * <p>It keeps the latest confidences, in bins that divide their range equally. A split leaves at
 * least {@code before} and {@code after} values on its sides. Its score is the log-likelihood
 * ratio. With a published limit, it is the later side's Kullback-Leibler divergence times the
 * earlier side's length, and one above the limit drops the earlier side.
 */
public final class HistogramChange implements Serializable {
  public static final int LONGEST = 10_000;

  private static final long serialVersionUID = 1L;
  private static final int BINS = 4;
  private static final double[] LOGS =
      IntStream.rangeClosed(0, LONGEST).mapToDouble(i -> Math.log(Math.max(1, i))).toArray();

  /** The later side's rows that the earlier side is taken to expect in its empty bins. */
  private static final double UNSEEN_ROWS = 0.7;

  private final int before;
  private final int after;
  private final int longest;
  private final double limit;
  private double[] values = {};

  public HistogramChange(int before, int after, int longest, double publishedLimit) {
    this.before = before;
    this.after = after;
    this.longest = longest;
    limit = publishedLimit;
  }

  public boolean isPublished() {
    return limit > 0;
  }

  /** Gives the best score after these rows of one confidence each. */
  public double follow(double[][] rows) {
    int added = Math.min(rows.length, longest);
    int end = values.length + added;
    values = Arrays.copyOfRange(values, Math.max(0, end - longest), end);
    for (int back = 1; back <= added; back++) {
      values[values.length - back] = BetaChange.clamped(rows[rows.length - back][0]);
    }
    return values.length < before + after ? 0 : bestScore();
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

  private double bestScore() {
    int size = values.length;
    double low = 1;
    double high = 0;
    for (double value : values) {
      low = value < low ? value : low;
      high = value > high ? value : high;
    }
    double width = (high - low) / BINS;
    int[] earlier = count(0, before, low, width);
    int[] later = count(before, size, low, width);
    int[] all = new int[BINS];
    Arrays.setAll(all, bin -> earlier[bin] + later[bin]);
    double whole = logLikelihood(all, size);
    double best = 0;
    int bestAt = 0;
    for (int split = before; split <= size - after; split++) {
      int bin = 0;
      for (int edge = 1; edge < BINS; edge++) {
        bin += isAbove(values[split], low + edge * width);
      }
      double score;
      if (isPublished()) {
        later[bin]--;
        score = split * divergence(earlier, split, later, size - split);
      } else {
        score = logLikelihood(earlier, split) - whole + logLikelihood(later, size - split);
        later[bin]--;
      }
      earlier[bin]++;
      // Rounding must not choose between equal scores.
      if (score > best + 1e-9) {
        best = score;
        bestAt = split;
      }
    }
    if (isPublished() && best > limit) {
      values = Arrays.copyOfRange(values, bestAt + 1, size);
    }
    return best;
  }

  private int[] count(int from, int to, double low, double width) {
    int[] counts = new int[BINS];
    int remaining = to - from;
    for (int bin = 0; bin < BINS - 1; bin++) {
      double edge = low + (bin + 1) * width;
      int above = 0;
      for (int row = from; row < to; row++) {
        above += isAbove(values[row], edge);
      }
      counts[bin] = remaining - above;
      remaining = above;
    }
    counts[BINS - 1] = remaining;
    return counts;
  }

  /** 1 or 0, from the sign bit: a branch would be mispredicted. */
  private static int isAbove(double value, double edge) {
    return (int) (Double.doubleToRawLongBits(edge - value) >>> 63);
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
    double unseen = empty > 0 ? Math.log(UNSEEN_ROWS) - LOGS[rest] - LOGS[empty] : 0;
    double total = 0;
    for (int bin = 0; bin < BINS; bin++) {
      double expected = earlier[bin] > 0 ? seen + LOGS[earlier[bin]] - LOGS[split] : unseen;
      total += later[bin] * (LOGS[later[bin]] - LOGS[rest - 1] - expected);
    }
    return total / (rest - 1);
  }
}
