package moadrift.stats;

import java.io.Serializable;
import moadrift.core.Block;

/** Each feature's measured values in order, followed by infinity as an end mark. */
public record SortedBatch(double[][] columns, int[] count) implements Serializable {
  public static SortedBatch of(Block block) {
    double[][] columns = new double[block.width()][block.size() + 1];
    int[] count = new int[block.width()];
    Sorter sorter = new Sorter(block.size());
    for (int feature = 0; feature < columns.length; feature++) {
      double[] column = columns[feature];
      int size = 0;
      for (int row = 0; row < block.size(); row++) {
        double value = block.value(row, feature);
        if (Order.isMeasured(value)) {
          column[size++] = value;
        }
      }
      sorter.sortFirst(column, size);
      column[size] = Double.POSITIVE_INFINITY;
      count[feature] = size;
    }
    return new SortedBatch(columns, count);
  }
}
