package moadrift.stats.series;

import java.io.Serializable;
import java.util.Arrays;
import moadrift.stats.Order;
import moadrift.stats.Sorter;

/**
 * Takes its first rows as the reference, and slides a window over the later ones.
 *
 * <p>The reference cuts each feature's line into cells: its values, and the spaces between them. A
 * feature's {@link Discrepancy} is measured again only once it could have passed the limit.
 */
public final class WindowPair implements Serializable {
  private static final long serialVersionUID = 1L;

  /** A row moves the square of any statistic by at most this, divided by the window. */
  private static final double STEEPEST = 8;

  private final int form;
  private final double limit;
  private final double[][] reference;
  private final int[][] cells;
  private final int[][] referenceCounts;
  private final int[][] windowCounts;
  private final double[] latest;
  private final double[] wake;
  private int missing;
  private long slid;

  public WindowPair(int form, int size, int window, int width, double limit) {
    this.form = form;
    this.limit = limit;
    missing = size;
    reference = new double[width][size];
    cells = new int[width][window];
    referenceCounts = new int[width][2 * size + 1];
    windowCounts = new int[width][2 * size + 1];
    latest = new double[width];
    wake = new double[width];
  }

  public int form() {
    return form;
  }

  public double limit() {
    return limit;
  }

  /** The rows that the reference still lacks. */
  public int missing() {
    return missing;
  }

  /** Adds at most {@link #missing} rows to the reference. */
  public void gather(double[][] rows) {
    missing -= rows.length;
    for (int feature = 0; feature < reference.length; feature++) {
      double[] column = reference[feature];
      for (int row = 0; row < rows.length; row++) {
        column[missing + row] = Order.rankable(rows[row][feature]);
      }
      if (missing == 0) {
        Sorter.sort(column, column.length);
        for (double value : column) {
          referenceCounts[feature][cell(column, value)]++;
        }
      }
    }
  }

  /** Measures each feature after these rows; 0 until both windows are full. */
  public double[] follow(double[][] rows) {
    int taken = Math.min(missing, rows.length);
    if (taken > 0) {
      gather(Arrays.copyOf(rows, taken));
    }
    int window = cells[0].length;
    int firstSlot = (int) (slid % window);
    long now = slid + rows.length - taken;
    for (int feature = 0; feature < reference.length; feature++) {
      int[] held = windowCounts[feature];
      int[] ring = cells[feature];
      for (int row = taken, slot = firstSlot; row < rows.length; row++) {
        held[ring[slot]] -= slid + row - taken >= window ? 1 : 0;
        ring[slot] = cell(reference[feature], Order.rankable(rows[row][feature]));
        held[ring[slot]]++;
        slot = slot + 1 == window ? 0 : slot + 1;
      }
      if (now >= window && now >= wake[feature]) {
        double square = Discrepancy.largestSquare(
            form, referenceCounts[feature], reference[0].length, held, window);
        latest[feature] = Math.sqrt(square);
        wake[feature] = now + (limit * limit - square) * window / STEEPEST;
      }
    }
    slid = now;
    return latest.clone();
  }

  private static int cell(double[] sorted, double value) {
    int below = Order.countBelow(sorted, value);
    return 2 * below + (sorted[Math.min(below, sorted.length - 1)] == value ? 1 : 0);
  }
}
