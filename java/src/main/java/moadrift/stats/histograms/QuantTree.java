package moadrift.stats.histograms;

import java.io.Serializable;
import java.util.Arrays;
import java.util.stream.IntStream;
import moadrift.core.Block;
import moadrift.stats.Order;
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

  private record Cut(int feature, int sign, double value, double key) implements Serializable {
    boolean takes(double raw, double rowKey) {
      double signed = sign * Order.rankable(raw);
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
      Cut cut = cut(reference, keys, left, edges[i + 1] - edges[i], rng);
      cuts[i] = cut;
      left = Arrays.stream(left)
          .filter(row -> !cut.takes(reference.value(row, cut.feature), keys[row])).toArray();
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
    while (bin < cuts.length && !cuts[bin].takes(rows.value(row, cuts[bin].feature), key)) {
      bin++;
    }
    return bin;
  }

  private static Cut cut(Block reference, double[] keys, int[] left, int size, Rng rng) {
    int feature = rng.below(reference.width());
    int sign = 1 - 2 * rng.below(2);
    double[] values = new double[left.length];
    Arrays.setAll(values, i -> sign * Order.rankable(reference.value(left[i], feature)));
    double[] sorted = values.clone();
    Sorter.sort(sorted, sorted.length);
    double value = sorted[size - 1];
    double[] tied = IntStream.range(0, left.length).filter(i -> values[i] == value)
        .mapToDouble(i -> keys[left[i]]).toArray();
    return new Cut(
        feature, sign, value, Sorter.select(tied, size - 1 - Order.countBelow(sorted, value)));
  }
}
