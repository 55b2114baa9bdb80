package moadrift.stats.multiscale;

import java.util.Arrays;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import moadrift.stats.Order;

/** The array operations that the Python twin has from NumPy. */
final class Vectors {
  private Vectors() {}

  static double[] of(int length, IntToDoubleFunction value) {
    double[] values = new double[length];
    Arrays.setAll(values, value);
    return values;
  }

  static boolean[] flags(int length, IntPredicate chosen) {
    boolean[] flags = new boolean[length];
    for (int i = 0; i < length; i++) {
      flags[i] = chosen.test(i);
    }
    return flags;
  }

  static int[] where(int length, IntPredicate chosen) {
    return IntStream.range(0, length).filter(chosen).toArray();
  }

  static double[] column(double[][] rows, int column) {
    return of(rows.length, row -> rows[row][column]);
  }

  /** Gives a column's values that are neither missing nor infinite. */
  static double[] measured(double[][] rows, int column) {
    return Arrays.stream(column(rows, column)).filter(Order::isMeasured).toArray();
  }

  static double[] sorted(double[] values) {
    double[] ordered = values.clone();
    Arrays.sort(ordered);
    return ordered;
  }

  static double sum(double[] values) {
    double sum = 0;
    for (double value : values) {
      sum += value;
    }
    return sum;
  }

  static double mean(double[] values) {
    return sum(values) / values.length;
  }

  static double deviation(double[] values) {
    double mean = mean(values);
    return Math.sqrt(mean(of(values.length, i -> (values[i] - mean) * (values[i] - mean))));
  }

  static double dot(double[] one, double[] other) {
    double sum = 0;
    for (int i = 0; i < one.length; i++) {
      sum += one[i] * other[i];
    }
    return sum;
  }

  /** Gives the first place of the largest value. Single precision decides, as in both twins. */
  static int argmax(double[] values) {
    int best = 0;
    for (int i = 1; i < values.length; i++) {
      best = (float) values[i] > (float) values[best] ? i : best;
    }
    return best;
  }

  static double clip(double value, double bound) {
    return value > bound ? bound : value < -bound ? -bound : value;
  }

  static int bitLength(long value) {
    return Long.SIZE - Long.numberOfLeadingZeros(value);
  }
}
