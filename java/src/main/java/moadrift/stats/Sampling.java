package moadrift.stats;

import java.util.stream.LongStream;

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
}
