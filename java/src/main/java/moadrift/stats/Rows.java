package moadrift.stats;

import java.util.Arrays;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import moadrift.core.Block;

/** Matrices, as arrays of rows. */
public final class Rows {
  private Rows() {}

  public static double[][] of(Block block) {
    return IntStream.range(0, block.size()).mapToObj(block::row).toArray(double[][]::new);
  }

  public static double[][] map(double[][] rows, UnaryOperator<double[]> function) {
    double[][] results = new double[rows.length][];
    for (int row = 0; row < rows.length; row++) {
      results[row] = function.apply(rows[row]);
    }
    return results;
  }

  /** Combines each row with the other matrix's row at the same place. */
  public static double[][] zip(
      double[][] rows, double[][] others, BinaryOperator<double[]> function) {
    double[][] results = new double[rows.length][];
    for (int row = 0; row < rows.length; row++) {
      results[row] = function.apply(rows[row], others[row]);
    }
    return results;
  }

  public static double[][] join(double[][] first, double[][] second) {
    double[][] both = Arrays.copyOf(first, first.length + second.length);
    System.arraycopy(second, 0, both, first.length, second.length);
    return both;
  }

  /** Puts 1 before a row's values. */
  public static double[] afterOne(double[] row) {
    double[] extended = new double[row.length + 1];
    extended[0] = 1;
    System.arraycopy(row, 0, extended, 1, row.length);
    return extended;
  }

  public static double[][] select(double[][] rows, int[] picks) {
    double[][] picked = new double[picks.length][];
    for (int i = 0; i < picks.length; i++) {
      picked[i] = rows[picks[i]];
    }
    return picked;
  }
}
