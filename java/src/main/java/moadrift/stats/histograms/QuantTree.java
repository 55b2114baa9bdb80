package moadrift.stats.histograms;

import java.io.Serializable;
import java.util.Arrays;
import java.util.stream.IntStream;
import moadrift.core.Block;
import moadrift.stats.Rng;
import moadrift.stats.Sorter;

/**
 * QuantTree (Boracchi et al., ICML 2018): bins whose null shares do not depend on the data.
 *
 * <p>Each bin is cut from a random end of a random feature, among the rows that are still left.
 * Every row draws a key that orders equal values, so ties leave the shares as they are.
 */
public final class QuantTree implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final double FAR = 1e300;

  private record Cut(int feature, int sign, double value, double key) implements Serializable {
    boolean takes(double signed, double rowKey) {
      return signed < value || signed == value && rowKey <= key;
    }
  }

  private final Cut[] cuts;

  public QuantTree(Block reference, int bins, Rng rng) {
    double[] keys = new double[reference.size()];
    Arrays.setAll(keys, row -> rng.uniform());
    int[] edges = binEdges(keys.length, bins);
    int[] left = IntStream.range(0, keys.length).toArray();
    cuts = new Cut[bins - 1];
    for (int i = 0; i < cuts.length; i++) {
      cuts[i] = cut(reference, keys, left, keys.length - edges[i], edges[i + 1] - edges[i], rng);
    }
  }

  /**
   * Shares out the rows evenly, and one more to the last bin, which is not cut at a row. Each bin's
   * expected share is its part of these.
   */
  public static int[] binEdges(int size, int bins) {
    return IntStream.rangeClosed(0, bins).map(i -> i < bins ? i * size / bins : size + 1).toArray();
  }

  public int binOf(Block rows, int row, Rng rng) {
    double key = rng.uniform();
    int bin = 0;
    while (bin < cuts.length
        && !cuts[bin].takes(signed(cuts[bin].sign, rows.value(row, cuts[bin].feature)), key)) {
      bin++;
    }
    return bin;
  }

  /** Cuts {@code size} rows from the first {@code count} of {@code left}, and removes them. */
  private static Cut cut(Block reference, double[] keys, int[] left, int count, int size, Rng rng) {
    int feature = rng.below(reference.width());
    int sign = 1 - 2 * rng.below(2);
    double[] values = new double[count];
    for (int i = 0; i < count; i++) {
      values[i] = signed(sign, reference.value(left[i], feature));
    }
    double value = Sorter.select(values, size - 1);
    double[] tied = new double[count];
    int ties = 0;
    int beyond = 0;
    for (int i = 0; i < count; i++) {
      beyond += values[i] < value ? 1 : 0;
      if (values[i] == value) {
        tied[ties++] = keys[left[i]];
      }
    }
    Cut cut =
        new Cut(feature, sign, value, Sorter.select(Arrays.copyOf(tied, ties), size - 1 - beyond));
    for (int i = 0, kept = 0; i < count; i++) {
      if (!cut.takes(values[i], keys[left[i]])) {
        left[kept++] = left[i];
      }
    }
    return cut;
  }

  /** Missing values rank above all others. Selecting needs them finite. */
  private static double signed(int sign, double value) {
    return sign * (value >= -FAR && value <= FAR ? value : Double.isNaN(value) ? 2 * FAR
        : Math.signum(value) * FAR);
  }
}
