package moadrift.stats.windows;

import java.io.Serializable;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import moadrift.stats.Rng;
import moadrift.stats.space.Exact;

/**
 * ABCD's window of losses, and the split of it at which Bernstein's bound is smallest. Evidence is
 * minus the bound's logarithm. When the window is full, it drops its third quarter.
 */
public final class LossWindow implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int SPLITS = 20;
  private static final int LEAST_SIDE = 30;
  private static final double LEAST_VARIANCE = 1e-10;

  private final double bound;
  private final double[][] errors;
  private final Series series;

  /** Values with their running sums, which make each split cost the same. */
  private final class Series implements Serializable {
    private static final long serialVersionUID = 1L;
    private final double[] values;
    private final double[] sums;
    private final double[] squares;
    private int size;
    private int bestSplit;

    Series(int capacity) {
      values = new double[capacity];
      sums = new double[capacity + 1];
      squares = new double[capacity + 1];
    }

    Series(int count, IntToDoubleFunction value) {
      this(count);
      while (size < count) {
        add(value.applyAsDouble(size));
      }
    }

    void add(double value) {
      values[size] = value;
      sums[size + 1] = sums[size] + value;
      squares[size + 1] = squares[size] + value * value;
      size++;
    }

    double bestEvidence() {
      double best = Double.NEGATIVE_INFINITY;
      for (int i = 0; i < SPLITS; i++) {
        int split = size - LEAST_SIDE - i * (size - 2 * LEAST_SIDE) / SPLITS;
        double evidence = evidence(split);
        if (evidence > best) {
          best = evidence;
          bestSplit = split;
        }
      }
      return best;
    }

    double evidence(int n1) {
      int n2 = size - n1;
      double later = sums[size] - sums[n1];
      double gap = Math.abs(sums[n1] / n1 - later / n2) / size;
      double one = exponent(n1, sums[n1], squares[n1], gap * n2);
      double other = exponent(n2, later, squares[size] - squares[n1], gap * n1);
      return Math.min(one, other) - Math.log(2 + 2 * Math.exp(-Math.abs(one - other)));
    }
  }

  public LossWindow(int capacity, double bound) {
    this.bound = bound;
    errors = new double[capacity][];
    series = new Series(capacity);
  }

  public int capacity() {
    return errors.length;
  }

  public LossWindow copy() {
    LossWindow copy = new LossWindow(errors.length, bound);
    IntStream.range(0, series.size).forEach(row -> copy.add(errors[row]));
    return copy;
  }

  /** Takes a row of squared errors. */
  public void add(double[] row) {
    int capacity = errors.length;
    if (series.size == capacity) {
      series.size = capacity / 2;
      for (int later = capacity - capacity / 4; later < capacity; later++) {
        errors[series.size] = errors[later];
        series.add(series.values[later]);
      }
    }
    errors[series.size] = row;
    series.add(Exact.sum(row) / row.length);
  }

  public double evidence() {
    return series.bestEvidence();
  }

  public double permuted(Rng rng) {
    int[] order = rng.subset(series.size, series.size);
    return new Series(series.size, i -> series.values[order[i]]).bestEvidence();
  }

  /** Counts the rows after the best split that are surely consecutive. */
  public int rowsAfterSplit() {
    return Math.min(series.size - series.bestSplit, errors.length / 4);
  }

  public double[] byColumn() {
    return IntStream.range(0, errors[0].length).mapToDouble(column ->
        new Series(series.size, row -> errors[row][column]).evidence(series.bestSplit))
        .toArray();
  }

  private double exponent(int rows, double total, double squares, double gap) {
    double variance = Math.max(0, squares - total * total / rows) / (rows - 1);
    return rows * gap * gap / (2 * (variance + bound * gap / 3 + LEAST_VARIANCE));
  }
}
