package moadrift.stats.features;

import java.io.Serializable;
import moadrift.core.Block;
import moadrift.core.Features;
import moadrift.stats.Order;
import moadrift.stats.Sorter;

/** Each feature's measured values in order, followed by infinity as an end mark. */
public record SortedBatch(double[][] columns, int[] count) implements Serializable {
  private static final int TILE_ROWS = 128;

  public static SortedBatch of(Block block) {
    return of(block, Features.of(block), null);
  }

  /** Overwrites the {@code spare} if there is one: collecting garbage would stop every thread. */
  public static SortedBatch of(Block block, Features features, SortedBatch spare) {
    double[][] columns =
        spare == null ? new double[features.count()][block.size() + 1] : spare.columns;
    int[] count = new int[features.count()];
    // In tiles of rows, so that the block passes through the cache once.
    for (int from = 0; from < block.size(); from += TILE_ROWS) {
      int to = Math.min(block.size(), from + TILE_ROWS);
      for (int feature = 0; feature < columns.length; feature++) {
        double[] column = columns[feature];
        int size = count[feature];
        for (int row = from; row < to; row++) {
          double value = block.value(row, features.first() + feature);
          if (Order.isMeasured(value)) {
            column[size++] = value;
          }
        }
        count[feature] = size;
      }
    }
    Sorter sorter = new Sorter(block.size());
    for (int feature = 0; feature < columns.length; feature++) {
      sorter.sortFirst(columns[feature], count[feature]);
      columns[feature][count[feature]] = Double.POSITIVE_INFINITY;
    }
    return new SortedBatch(columns, count);
  }
}
