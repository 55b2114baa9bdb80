package moadrift.stats;

import java.util.Arrays;
import java.util.stream.LongStream;
import moadrift.core.Block;

/** Stands for a whole table by a bounded number of rows. */
public final class Sampling {
  private static final double GOLDEN_RATIO = 0.6180339887498949;

  private Sampling() {}

  /**
   * One position from each of {@code count} equal stretches of {@code size} rows. Positions within
   * the stretches follow the golden ratio, so they fall into step with no cycle.
   */
  public static int[] spreadEvenly(int count, int size) {
    return LongStream.range(0, count).mapToInt(stratum -> {
      long start = stratum * size / count;
      long end = (stratum + 1) * size / count;
      return (int) start + (int) (stratum * GOLDEN_RATIO % 1 * (end - start));
    }).toArray();
  }

  /** At most so many rows from across the table, in their order. */
  public static Block sampleRows(Block table, int most) {
    return table.size() <= most ? table : table.select(spreadEvenly(most, table.size()));
  }

  /**
   * Shrinks each column to at most so many values with the same distribution. Numbers are evenly
   * spaced order statistics. Categories have no order, and are sampled.
   */
  public static Block quantiles(Block table, int most, boolean[] nominal) {
    Block shrunk = sampleRows(table, most);
    for (int feature = 0; feature < nominal.length && table.size() > most; feature++) {
      if (!nominal[feature]) {
        double[] column = table.column(feature);
        Arrays.sort(column);
        for (int row = 0; row < most; row++) {
          shrunk.values()[row * nominal.length + feature] =
              column[(int) ((2L * row + 1) * column.length / (2L * most))];
        }
      }
    }
    return shrunk;
  }
}
