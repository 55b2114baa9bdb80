package moadrift.stats.features;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import moadrift.core.Block;
import moadrift.stats.Entropy;
import moadrift.stats.Rng;

/** Symmetrical uncertainty between binned features and a class, over subsets of some rows. */
public final class Uncertainty {
  private final int[][] bins;
  private final int[] classOf;
  private final int classes;
  private final int[] starts;
  private final int[][] cells;
  private final double[] countLogCount;

  /** {@code bins} is by feature and row. Rows without a label are left out. */
  public Uncertainty(int[][] bins, double[] labels) {
    Block column = Block.of(labels, 1).withLabels(labels);
    int[] all = column.classIndices(column.classes());
    int[] kept = IntStream.range(0, all.length).filter(row -> all[row] >= 0).toArray();
    this.bins = Arrays.stream(bins).map(each -> pick(each, kept)).toArray(int[][]::new);
    classOf = pick(all, kept);
    classes = Math.max(1, column.classes().length);
    countLogCount = Entropy.table(kept.length);
    starts = new int[bins.length + 1];
    cells = new int[kept.length][bins.length];
    for (int feature = 0; feature < bins.length; feature++) {
      starts[feature + 1] = starts[feature] + classes * levels(this.bins[feature]);
      for (int row = 0; row < kept.length; row++) {
        cells[row][feature] = starts[feature] + this.bins[feature][row] * classes + classOf[row];
      }
    }
  }

  /** Each feature's, over all rows. */
  public double[] ofFeatures() {
    return of(table(IntStream.range(0, cells.length).toArray(), cells.length));
  }

  /** FCBF: a feature is redundant if a stronger, kept one tells as much of it as it does. */
  public boolean[] redundant() {
    double[] strength = ofFeatures();
    boolean[] redundant = new boolean[bins.length];
    List<Integer> kept = new ArrayList<>();
    for (int q : IntStream.range(0, bins.length).boxed()
        .sorted(Comparator.comparing(feature -> -(float) strength[feature])).toList()) {
      redundant[q] = kept.stream().anyMatch(p -> between(p, q) >= strength[q] - 1e-12);
      if (!redundant[q]) {
        kept.add(q);
      }
    }
    return redundant;
  }

  /**
   * The distance between the uncertainties of the first rows and the rest, then the largest under
   * shuffles of the rows. It stops at the first shuffle that is as large, and also gives how many
   * it made.
   */
  public double[] distanceAndShuffled(int firstRows, boolean[] ignored, int shuffles, Rng rng) {
    int[] order = IntStream.range(0, cells.length).toArray();
    int[] whole = table(order, order.length);
    double observed = distance(whole, table(order, firstRows), ignored);
    double largest = 0;
    int made = 0;
    for (; made < shuffles && largest < observed - 1e-12; made++) {
      rng.shuffle(order, firstRows);
      largest = Math.max(largest, distance(whole, table(order, firstRows), ignored));
    }
    return new double[] {observed, largest, made};
  }

  private double distance(int[] whole, int[] part, boolean[] ignored) {
    double[] first = of(part);
    for (int cell = 0; cell < part.length; cell++) {
      part[cell] = whole[cell] - part[cell];
    }
    double[] second = of(part);
    double sum = 0;
    for (int feature = 0; feature < first.length; feature++) {
      double change = ignored[feature] ? 0 : first[feature] - second[feature];
      sum += change * change;
    }
    return Math.sqrt(sum);
  }

  private int[] table(int[] rows, int count) {
    int[] table = new int[starts[bins.length]];
    for (int i = 0; i < count; i++) {
      for (int cell : cells[rows[i]]) {
        table[cell]++;
      }
    }
    return table;
  }

  private double[] of(int[] table) {
    double[] results = new double[bins.length];
    Arrays.setAll(results, feature -> of(table, starts[feature], starts[feature + 1], classes));
    return results;
  }

  private double between(int p, int q) {
    int columns = levels(bins[q]);
    int[] table = new int[levels(bins[p]) * columns];
    for (int row = 0; row < classOf.length; row++) {
      table[bins[p][row] * columns + bins[q][row]]++;
    }
    return of(table, 0, table.length, columns);
  }

  private double of(int[] table, int from, int to, int columns) {
    double joint = 0;
    double ofRows = 0;
    double ofColumns = 0;
    int total = 0;
    for (int start = from; start < to; start += columns) {
      int sum = 0;
      for (int cell = start; cell < start + columns; cell++) {
        sum += table[cell];
        joint += countLogCount[table[cell]];
      }
      ofRows += countLogCount[sum];
      total += sum;
    }
    for (int column = 0; column < columns; column++) {
      int sum = 0;
      for (int cell = from + column; cell < to; cell += columns) {
        sum += table[cell];
      }
      ofColumns += countLogCount[sum];
    }
    double entropies = 2 * countLogCount[total] - ofRows - ofColumns;
    return entropies > 0 ? 2 - 2 * (countLogCount[total] - joint) / entropies : 0;
  }

  private static int levels(int[] values) {
    return 1 + Arrays.stream(values).max().orElse(0);
  }

  private static int[] pick(int[] values, int[] rows) {
    return Arrays.stream(rows).map(row -> values[row]).toArray();
  }
}
