package moadrift.stats.dependence;

import java.io.Serializable;
import java.util.Arrays;
import moadrift.core.Block;
import moadrift.stats.Order;

/**
 * Tests whether each feature's rows are independent, by the method of batch means. It compares
 * consecutive batches of 8, 32, 128... rows, up to a third of the span.
 *
 * <p>A feature has three scores: its value, the distance within each pair of rows, and whether it
 * is missing. A score is autocorrelated once most of its t statistics at some length are large,
 * beyond doubt. A real change moves only one or two of them.
 */
final class Autocorrelation implements Serializable {
  static final int LEVEL = 0;
  static final int SPREAD = 1;
  static final int MISSING = 2;
  private static final long serialVersionUID = 1L;
  private static final int SCORES = 3;
  private static final int COUNT = 0;
  private static final int SUM = 1;
  private static final int SQUARES = 2;
  private static final int CURRENT = 0;
  private static final int PREVIOUS = 1;
  private static final int COMPARED = 0;
  private static final int LARGE = 1;
  private static final int HUGE = 2;

  private static final int SHORTEST_BATCH = 8;
  private static final int GROWTH = 4;

  /** For independent rows, about a third of the squared t statistics exceed this. */
  private static final double LARGE_SQUARE = 1.1;
  private static final double USUAL_SHARE = 0.35;
  private static final double STANDARD_ERRORS = 5;

  /** Hardly any exceed this, so a few suffice, if they are more than a real change would make. */
  private static final double HUGE_SQUARE = 9;
  private static final int FEWEST_HUGE = 6;

  /** At this many, earlier comparisons count half, so that a stream can turn autocorrelated. */
  private static final int MOST_COMPARISONS = 512;
  private static final double ROUNDING = 1e-12;

  /** By score and feature: 1, or else roughly the root of the variance inflation factor. */
  final double[][] inflation;

  private final double[] origin;
  private final double[] last;
  private final double[][][][][] sums;
  private final double[][][][] votes;
  private long rows;

  Autocorrelation(int width, int span) {
    int lengths = 1;
    while (3 * SHORTEST_BATCH * Math.pow(GROWTH, lengths) <= span) {
      lengths++;
    }
    origin = new double[width];
    Arrays.fill(origin, Double.NaN);
    last = origin.clone();
    sums = new double[lengths][2][SCORES][3][width];
    votes = new double[lengths][SCORES][3][width];
    inflation = new double[SCORES][width];
    Arrays.stream(inflation).forEach(ofScore -> Arrays.fill(ofScore, 1));
  }

  void add(Block block) {
    double[][][] shortest = sums[0][CURRENT];
    for (int row = 0; row < block.size(); row++) {
      rows++;
      for (int i = 0; i < origin.length; i++) {
        double value = Order.isMeasured(block.value(row, i)) ? block.value(row, i) : Double.NaN;
        // Sums around the first value are safe for a large mean.
        if (Double.isNaN(origin[i])) {
          origin[i] = value;
        }
        count(shortest[LEVEL], i, value - origin[i]);
        count(shortest[MISSING], i, Double.isNaN(value) ? 1 : 0);
        if (rows % 2 == 0) {
          count(shortest[SPREAD], i, Math.abs(value - last[i]));
        }
        last[i] = value;
      }
      long length = SHORTEST_BATCH;
      for (int level = 0; level < sums.length && rows % length == 0; level++, length *= GROWTH) {
        for (int score = 0; score < SCORES; score++) {
          compare(level, score);
          closeBatch(level, score);
        }
      }
    }
  }

  private static void count(double[][] batch, int feature, double value) {
    if (!Double.isNaN(value)) {
      batch[COUNT][feature]++;
      batch[SUM][feature] += value;
      batch[SQUARES][feature] += value * value;
    }
  }

  private void compare(int level, int score) {
    double[][] tally = votes[level][score];
    for (int i = 0; i < origin.length; i++) {
      double square = squaredT(sums[level][CURRENT][score], sums[level][PREVIOUS][score], i);
      if (Double.isNaN(square)) {
        continue;
      }
      double compared = tally[COMPARED][i] + 1;
      double large = tally[LARGE][i] + (square > LARGE_SQUARE ? 1 : 0);
      double huge = tally[HUGE][i] + (square > HUGE_SQUARE ? 1 : 0);
      if (2 * large > compared && beyondDoubt(compared, large, huge)) {
        double estimate = (compared + 2) / (compared + 2 - large);
        inflation[score][i] = Math.max(inflation[score][i], estimate);
      }
      double kept = compared == MOST_COMPARISONS ? 0.5 : 1;
      tally[COMPARED][i] = kept * compared;
      tally[LARGE][i] = kept * large;
      tally[HUGE][i] = kept * huge;
    }
  }

  private void closeBatch(int level, int score) {
    for (int moment = COUNT; moment <= SQUARES; moment++) {
      double[] current = sums[level][CURRENT][score][moment];
      if (level + 1 < sums.length) {
        double[] longer = sums[level + 1][CURRENT][score][moment];
        for (int i = 0; i < current.length; i++) {
          longer[i] += current[i];
        }
      }
      System.arraycopy(current, 0, sums[level][PREVIOUS][score][moment], 0, current.length);
      Arrays.fill(current, 0);
    }
  }

  /** Between two batches, with their pooled variance. NaN if neither varies or differs. */
  private static double squaredT(double[][] current, double[][] previous, int feature) {
    double n = current[COUNT][feature];
    double m = previous[COUNT][feature];
    double x = current[SUM][feature];
    double y = previous[SUM][feature];
    double squares = current[SQUARES][feature] + previous[SQUARES][feature];
    double total = squares - (x + y) * (x + y) / (n + m);
    if (n < 2 || m < 2 || total <= ROUNDING * squares) {
      return Double.NaN;
    }
    double difference = x / n - y / m;
    return difference * difference * n * m / (n + m) * (n + m - 1) / total;
  }

  private static boolean beyondDoubt(double compared, double large, double huge) {
    double error = Math.sqrt(USUAL_SHARE * (1 - USUAL_SHARE) * compared);
    return large > USUAL_SHARE * compared + STANDARD_ERRORS * error
        || huge >= FEWEST_HUGE && 2 * huge > compared;
  }
}
