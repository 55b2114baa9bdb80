package moadrift.stats.features;

import java.io.Serializable;
import moadrift.core.Block;
import moadrift.stats.Order;

/** Bins of equal frequency in some rows. A category is its own bin, and missing values are one. */
public final class Bins implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Further categories share the last bin. */
  private static final int MOST_CATEGORIES = 255;

  private final double[][] edges;
  private final boolean[] nominal;

  public Bins(Block rows, boolean[] nominal, int bins) {
    this.nominal = nominal;
    SortedBatch sorted = SortedBatch.of(rows);
    edges = new double[rows.width()][bins - 1];
    for (int feature = 0; feature < edges.length; feature++) {
      double[] values = sorted.columns()[feature];
      int count = sorted.count()[feature];
      // An edge at the largest value would put a common largest value in one bin with the rest.
      int belowLargest = count - 1;
      while (belowLargest > 0 && values[belowLargest] == values[count - 1]) {
        belowLargest--;
      }
      for (int edge = 1; edge < bins; edge++) {
        int place = (int) Math.min(belowLargest, (long) edge * count / bins - 1);
        edges[feature][edge - 1] = values[Math.max(0, place)];
      }
    }
  }

  /** By feature and row. Bin 0 is for missing values. */
  public int[][] of(Block rows) {
    int[][] bins = new int[rows.width()][rows.size()];
    for (int row = 0; row < rows.size(); row++) {
      for (int feature = 0; feature < edges.length; feature++) {
        double value = rows.value(row, feature);
        if (Order.isMeasured(value)) {
          bins[feature][row] = 1 + (nominal[feature]
              ? (int) Math.min(Math.abs(value), MOST_CATEGORIES)
              : Order.countBelow(edges[feature], value));
        }
      }
    }
    return bins;
  }
}
