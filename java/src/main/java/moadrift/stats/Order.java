package moadrift.stats;

import java.util.Comparator;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** The one ordering of feature values that rank-based statistics use. */
public final class Order {
  /** Beyond this, squares overflow. */
  public static final double LARGEST_MEASURE = 1e100;

  private Order() {}

  /** Whether arithmetic can use the value: it is neither missing nor infinite. */
  public static boolean isMeasured(double value) {
    return Math.abs(value) <= LARGEST_MEASURE;
  }

  /** Makes missing values tie with each other above everything else, and -0.0 equal to 0.0. */
  public static double rankable(double value) {
    if (value <= Double.MAX_VALUE) {
      return value + 0.0;
    }
    return Double.isNaN(value) ? Double.POSITIVE_INFINITY : Double.MAX_VALUE;
  }

  /** The chosen places. The twins' last bits differ, so single precision decides the order. */
  public static IntStream strongestFirst(double[] strengths, IntPredicate chosen) {
    return IntStream.range(0, strengths.length).filter(chosen).boxed()
        .sorted(Comparator.comparing(i -> -(float) strengths[i])).mapToInt(i -> i);
  }

  /** How many of the sorted values are less than {@code value}. */
  public static int countBelow(double[] sorted, double value) {
    int base = 0;
    for (int length = sorted.length; length > 1; length -= length >> 1) {
      int middle = base + (length >> 1);
      base = sorted[middle - 1] < value ? middle : base;
    }
    return sorted[base] < value ? base + 1 : base;
  }
}
