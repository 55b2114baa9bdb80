package moadrift.stats.features;

import java.io.Serializable;
import java.util.Arrays;
import java.util.stream.IntStream;
import moadrift.core.Block;
import moadrift.core.Features;
import moadrift.stats.Order;
import moadrift.stats.Rows;
import moadrift.stats.Sorter;

/**
 * Kolmogorov-Smirnov gaps between a fixed reference and a sliding window of the same size, for
 * consecutive features. A gap is the statistic times the window, so it is an integer.
 *
 * <p>Two exact shortcuts make it fast. The reference cuts the line into cells (its values and the
 * spaces between them), and the gap is the largest absolute prefix sum of the cells' surplus of
 * reference values. And since a row moves a gap by at most 1, a feature sleeps until its gap
 * could have reached the limit.
 */
public final class SlidingKs implements Serializable {
  private static final long serialVersionUID = 1L;

  private final int window;
  private final int firstFeature;
  private final int[] limits;
  private final double[][] recent;
  private final double[][] reference;
  private final int[][] cellOfSlot;
  private final int[][] surplus;
  private final long[] countedTo;
  private final long[] wakeAt;
  private long rows;
  private long nextWake = Long.MAX_VALUE;

  /** It stops only while it {@link #watch}es thresholds. */
  public SlidingKs(int window, Features watched) {
    int features = watched.count();
    this.window = window;
    this.firstFeature = watched.first();
    limits = new int[features];
    recent = new double[features][window];
    reference = new double[features][window];
    cellOfSlot = new int[features][window];
    surplus = new int[features][2 * window + 1];
    countedTo = new long[features];
    wakeAt = new long[features];
  }

  /** A copy that shares the reference and the limits, so only one of the two may change them. */
  SlidingKs(SlidingKs original) {
    window = original.window;
    firstFeature = original.firstFeature;
    limits = original.limits;
    reference = original.reference;
    recent = Rows.map(original.recent, double[]::clone);
    cellOfSlot = Arrays.stream(original.cellOfSlot).map(int[]::clone).toArray(int[][]::new);
    surplus = Arrays.stream(original.surplus).map(int[]::clone).toArray(int[][]::new);
    countedTo = original.countedTo.clone();
    wakeAt = original.wakeAt.clone();
    rows = original.rows;
    nextWake = original.nextWake;
  }

  /** Slides until some distance exceeds its threshold; returns that row of the block, or -1. */
  public int slide(Block block) {
    int done = 0;
    while (done < block.size()) {
      int step = (int) Math.min(block.size() - done, nextWake - rows);
      store(block, done, step);
      done += step;
      if (rows == nextWake && wakeFeatures()) {
        return done - 1;
      }
    }
    return -1;
  }

  /** The rows up to the first at which a distance could exceed its threshold. */
  public long rowsAsleep() {
    return nextWake - rows;
  }

  public double[] distances() {
    return IntStream.range(0, recent.length).mapToDouble(i -> (double) gap(i) / window).toArray();
  }

  /** Writes the window's values, oldest first, to their places among rows of this width. */
  void copyWindow(double[] values, int width) {
    for (int row = 0, slot = (int) (rows % window); row < window; row++) {
      for (int feature = 0; feature < recent.length; feature++) {
        double value = recent[feature][slot];
        values[row * width + firstFeature + feature] =
            value == Double.POSITIVE_INFINITY ? Double.NaN : value;
      }
      slot = slot + 1 == window ? 0 : slot + 1;
    }
  }

  /** Compares with these rows, which are as many as the window's, and stops watching. */
  public void takeReference(Block block) {
    for (int feature = 0; feature < recent.length; feature++) {
      double[] sorted = reference[feature];
      for (int row = 0; row < window; row++) {
        sorted[row] = Order.rankable(block.value(row, firstFeature + feature));
      }
      Sorter.sort(sorted, window);
      Arrays.fill(surplus[feature], 0);
      // The whole window waits in the first cell to be counted anew.
      Arrays.fill(cellOfSlot[feature], 0);
      surplus[feature][0] = -window;
      // The reference's equal values share the cell of the first.
      for (int slot = 0, first = 0; slot < window; slot++) {
        first = sorted[slot] > sorted[first] ? slot : first;
        surplus[feature][2 * first + 1]++;
      }
    }
    nextWake = Long.MAX_VALUE;
    Arrays.fill(countedTo, rows - window);
  }

  /** Takes its own features' thresholds from among those of all. */
  public void watch(double[] thresholds) {
    for (int feature = 0; feature < limits.length; feature++) {
      limits[feature] = (int) (Math.min(2, thresholds[firstFeature + feature]) * window) + 1;
      wakeAt[feature] = rows + Math.max(1, limits[feature] - gap(feature));
    }
    nextWake = Arrays.stream(wakeAt).min().orElseThrow();
  }

  private void store(Block block, int from, int count) {
    int slot = (int) (rows % window);
    for (int row = from; row < from + count; row++) {
      for (int feature = 0; feature < recent.length; feature++) {
        recent[feature][slot] = Order.rankable(block.value(row, firstFeature + feature));
      }
      slot = slot + 1 == window ? 0 : slot + 1;
    }
    rows += count;
  }

  private boolean wakeFeatures() {
    long earliest = Long.MAX_VALUE;
    for (int feature = 0; feature < wakeAt.length; feature++) {
      if (wakeAt[feature] == rows) {
        wakeAt[feature] = rows + limits[feature] - gap(feature);
      }
      earliest = Math.min(earliest, wakeAt[feature]);
    }
    nextWake = earliest;
    return earliest <= rows;
  }

  private int gap(int feature) {
    int[] counts = surplus[feature];
    for (long counted = Math.max(countedTo[feature], rows - window); counted < rows;) {
      int start = Math.floorMod(counted, window);
      int end = (int) Math.min(window, start + rows - counted);
      count(feature, start, end);
      counted += end - start;
    }
    countedTo[feature] = rows;
    int sum = 0;
    int highest = 0;
    int lowest = 0;
    for (int count : counts) {
      sum += count;
      highest = Math.max(highest, sum);
      lowest = Math.min(lowest, sum);
    }
    return Math.max(highest, -lowest);
  }

  /** Moves slots to their new values' cells, by binary searches that run side by side. */
  private void count(int feature, int start, int end) {
    double[] values = recent[feature];
    double[] sorted = reference[feature];
    int[] cells = cellOfSlot[feature];
    int[] counts = surplus[feature];
    for (int slot = start; slot < end; slot++) {
      counts[cells[slot]]++;
      cells[slot] = 0;
    }
    for (int length = window; length > 1; length -= length >> 1) {
      int half = length >> 1;
      for (int slot = start; slot < end; slot++) {
        cells[slot] += sorted[cells[slot] + half - 1] < values[slot] ? half : 0;
      }
    }
    for (int slot = start; slot < end; slot++) {
      double nearest = sorted[cells[slot]];
      cells[slot] = 2 * cells[slot] + (nearest < values[slot] ? 1 : 0)
          + (nearest <= values[slot] ? 1 : 0);
      counts[cells[slot]]--;
    }
  }
}
