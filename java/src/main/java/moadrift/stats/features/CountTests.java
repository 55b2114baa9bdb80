package moadrift.stats.features;

import java.io.Serializable;
import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import moadrift.core.Block;
import moadrift.stats.Order;
import org.apache.commons.math3.special.Gamma;

/**
 * G-tests of windows against a reference's category counts, and its shares of missing values.
 *
 * <p>A test of a table with two lines is conditional on its totals. Most cells of a feature with
 * many categories are too small for the chi-square limit, so G's exact mean and variance fix the
 * chi-square's shift and its degrees of freedom.
 */
public final class CountTests implements Serializable {
  /** A larger reference is shrunk to this many windows of rows: more would add little power. */
  public static final int MOST_WINDOWS = 10;
  public static final double LEAST_P_VALUE = 1e-300;
  private static final long serialVersionUID = 1L;

  /** The test of a missing share comes on top of the feature's own, at a part of the level. */
  private static final int MISSING_STRICTNESS = 4;

  /** From this expected count on, Williams's correction gives a cell's moments. */
  private static final int LARGE_CELL = 3;
  private static final int BINOMIAL_TERMS = 24;

  /** A cell is one number, its total times this plus its count in the second sample. */
  private static final long TOTAL = 1L << 32;

  private final boolean enabled;
  private final int size;
  private final int[] nominal;
  private final int[] missing;
  private final SortedBatch categories;

  public CountTests(Block reference, boolean[] isNominal, boolean enabled) {
    this.enabled = enabled;
    size = reference.size();
    nominal = IntStream.range(0, isNominal.length).filter(i -> enabled && isNominal[i]).toArray();
    missing = missingCounts(reference);
    categories = sortedCodes(reference);
  }

  public boolean isEnabled() {
    return enabled;
  }

  /** The rows of the reference. */
  public int size() {
    return size;
  }

  /** The features whose own scores give way to a test of their categories. */
  public IntStream nominal() {
    return Arrays.stream(nominal);
  }

  /** Says whether no window of these rows has anything to test. */
  public boolean isIdle(Block rows) {
    return !enabled || nominal.length == 0 && isZero(missing) && isZero(missingCounts(rows));
  }

  /**
   * Joins a detector's own scores with these tests', whose -ln p it brings to its scale. The result
   * has a score for each feature's values, then one for each missing share.
   */
  public double[] scores(double[] ofValues, Block rows, DoubleUnaryOperator scale) {
    int width = ofValues.length;
    double[] scores = Arrays.copyOf(ofValues, 2 * width);
    if (!enabled) {
      return scores;
    }
    SortedBatch codes = sortedCodes(rows);
    for (int i = 0; i < nominal.length; i++) {
      Merged merged = new Merged(size + rows.size());
      merged.merge(
          categories.columns()[i], categories.count()[i], codes.columns()[i], codes.count()[i]);
      scores[nominal[i]] = scaled(tail(cells(merged), merged.m / (merged.n + merged.m)), scale);
    }
    int[] now = missingCounts(rows);
    long both = size + rows.size();
    for (int feature = 0; feature < width; feature++) {
      long total = missing[feature] + now[feature];
      if (total > 0 && total < both) {
        long cell = total * TOTAL + now[feature];
        long[] cells = {cell, both * TOTAL + rows.size() - cell};
        scores[width + feature] =
            scaled(MISSING_STRICTNESS * tail(cells, (double) rows.size() / both), scale);
      }
    }
    return scores;
  }

  private static double scaled(double probability, DoubleUnaryOperator scale) {
    return scale.applyAsDouble(-Math.log(Math.min(1, Math.max(LEAST_P_VALUE, probability))));
  }

  private SortedBatch sortedCodes(Block rows) {
    return nominal.length == 0 ? null : SortedBatch.of(rows.columns(nominal));
  }

  private static boolean isZero(int[] counts) {
    return Arrays.stream(counts).allMatch(count -> count == 0);
  }

  private static int[] missingCounts(Block rows) {
    int[] counts = new int[rows.width()];
    for (int row = 0; row < rows.size(); row++) {
      for (int feature = 0; feature < counts.length; feature++) {
        counts[feature] += Order.isMeasured(rows.value(row, feature)) ? 0 : 1;
      }
    }
    return counts;
  }

  /** Counts the categories, and pools those that occur only once. */
  private static long[] cells(Merged x) {
    long[] cells = new long[x.steps + 1];
    int kept = 0;
    long pooled = 0;
    for (int g = 1; g <= x.steps; g++) {
      long count = (long) (x.second[g] - x.second[g - 1]);
      long total = count + (long) (x.first[g] - x.first[g - 1]);
      if (total == 1) {
        pooled += TOTAL + count;
      } else {
        cells[kept++] = total * TOTAL + count;
      }
    }
    cells[kept] = pooled;
    // Sums in this order do not depend on the codes, even in their last bit.
    return Arrays.stream(cells, 0, pooled > 0 ? kept + 1 : kept).sorted().toArray();
  }

  /** The p-value, where {@code share} of each cell's total is expected to be its count. */
  private static double tail(long[] cells, double share) {
    if (cells.length < 2 || !(share > 0 && share < 1)) {
      return 1;
    }
    // Fixing the samples' sizes takes away one degree of freedom, and the variance they explain.
    double excess = 1;
    double freedom = -1;
    double[] moments = null;
    double deviance = 0;
    double withSize = 0;
    double rows = 0;
    for (int i = 0; i < cells.length; i++) {
      long total = cells[i] / TOTAL;
      if (i == 0 || total != cells[i - 1] / TOTAL) {
        moments = devianceMoments(total, Math.min(share, 1 - share));
      }
      if (i == 0 || cells[i] != cells[i - 1]) {
        deviance = deviance(cells[i] % TOTAL, total, share);
      }
      excess += deviance - moments[0];
      freedom += moments[1] / 2;
      withSize += moments[2];
      rows += total;
    }
    freedom = Math.max(1, freedom - withSize * withSize / (2 * rows * share * (1 - share)));
    return Gamma.regularizedGammaQ(freedom / 2, Math.max(0, freedom + excess) / 2);
  }

  private static double deviance(long count, long total, double share) {
    long rest = total - count;
    double inside = count == 0 ? 0 : count * Math.log(count / (total * share));
    double outside = rest == 0 ? 0 : rest * Math.log(rest / (total * (1 - share)));
    return 2 * (inside + outside);
  }

  /** The mean and variance of a cell's deviance, and its covariance with the count. */
  private static double[] devianceMoments(long total, double share) {
    if (total * share >= LARGE_CELL) {
      double corrected = 1 + (1 / (share * (1 - share)) - 1) / (6 * total);
      return new double[] {corrected, 2 * corrected * corrected, 0};
    }
    double mean = 0;
    double square = 0;
    double covariance = 0;
    double probability = Math.exp(total * Math.log(1 - share));
    for (int count = 0; count <= Math.min(total, BINOMIAL_TERMS); count++) {
      double deviance = deviance(count, total, share);
      mean += probability * deviance;
      square += probability * deviance * deviance;
      covariance += probability * deviance * (count - total * share);
      probability *= (double) (total - count) / (count + 1) * share / (1 - share);
    }
    return new double[] {mean, square - mean * mean, covariance};
  }
}
