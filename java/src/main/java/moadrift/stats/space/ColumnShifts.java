package moadrift.stats.space;

import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import moadrift.stats.series.Running;

/** Tells which columns differ between two samples. */
public final class ColumnShifts {
  private static final double LEAST_VARIANCE = 1e-10;

  private ColumnShifts() {}

  /** Gives each column's larger Welch statistic: of its values, or of their squared deviations. */
  public static double[] of(double[][] before, double[][] after) {
    double[] mean = Exact.mean(before);
    return IntStream.range(0, mean.length).mapToDouble(i -> Math.max(
        welch(before, after, i, x -> x),
        welch(before, after, i, x -> (x - mean[i]) * (x - mean[i])))).toArray();
  }

  private static double welch(
      double[][] before, double[][] after, int column, DoubleUnaryOperator score) {
    Running one = moments(before, column, score);
    Running other = moments(after, column, score);
    double variance = Math.pow(one.deviation(), 2) / before.length
        + Math.pow(other.deviation(), 2) / after.length;
    return Math.abs(one.mean() - other.mean()) / Math.sqrt(variance + LEAST_VARIANCE);
  }

  private static Running moments(double[][] rows, int column, DoubleUnaryOperator score) {
    return Running.of(Arrays.stream(rows).mapToDouble(row -> row[column]).map(score).toArray());
  }
}
