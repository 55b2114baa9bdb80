package moadrift.stats.space;

import java.util.Arrays;
import moadrift.stats.Rows;

/**
 * Arithmetic on multiples of 2⁻¹⁶, whose sums of products are exact in any order. So each twin may
 * use its fastest routine, and both still get the same bits, ties included.
 */
public final class Exact {
  static final int ROWS_AT_ONCE = 32;
  private static final double STEPS = 65536;

  private Exact() {}

  public static double onGrid(double value) {
    return Math.rint(value * STEPS) * (1 / STEPS);
  }

  /** In place. */
  public static double[] onGrid(double[] values) {
    for (int i = 0; i < values.length; i++) {
      values[i] = onGrid(values[i]);
    }
    return values;
  }

  /** The kernel, from squared distances, in place. */
  public static double[] gaussian(double[] distances, double gamma) {
    for (int i = 0; i < distances.length; i++) {
      distances[i] = Math.exp(-gamma * distances[i]);
    }
    return onGrid(distances);
  }

  /** Over the first's length. Four sums, so that no addition waits for the one before. */
  public static double dot(double[] one, double[] other) {
    double a = 0;
    double b = 0;
    double c = 0;
    double d = 0;
    int i = 0;
    for (; i + 3 < one.length; i += 4) {
      a += one[i] * other[i];
      b += one[i + 1] * other[i + 1];
      c += one[i + 2] * other[i + 2];
      d += one[i + 3] * other[i + 3];
    }
    for (; i < one.length; i++) {
      a += one[i] * other[i];
    }
    return a + b + c + d;
  }

  public static double[] times(double[] vector, double[][] matrix, int width) {
    return times(new double[][] {vector}, matrix, width)[0];
  }

  /**
   * Rows times the first {@code width} columns of a matrix. The JIT vectorises this form, and not
   * Commons Math's. Each line of the matrix serves several rows while it is in the nearest cache.
   */
  public static double[][] times(double[][] rows, double[][] matrix, int width) {
    double[][] products = Rows.map(rows, row -> new double[width]);
    int inFours = matrix.length - matrix.length % 4;
    for (int first = 0; first < rows.length; first += ROWS_AT_ONCE) {
      int end = Math.min(rows.length, first + ROWS_AT_ONCE);
      for (int line = 0; line < matrix.length; line += line < inFours ? 4 : 1) {
        for (int row = first; row < end; row++) {
          if (line < inFours) {
            addFour(products[row], rows[row], matrix, line);
          } else {
            add(products[row], rows[row][line], matrix[line]);
          }
        }
      }
    }
    return products;
  }

  public static void add(double[] sums, double weight, double[] values) {
    for (int i = 0; i < sums.length; i++) {
      sums[i] += weight * values[i];
    }
  }

  private static void addFour(double[] sums, double[] weights, double[][] matrix, int line) {
    double[] a = matrix[line];
    double[] b = matrix[line + 1];
    double[] c = matrix[line + 2];
    double[] d = matrix[line + 3];
    double ofA = weights[line];
    double ofB = weights[line + 1];
    double ofC = weights[line + 2];
    double ofD = weights[line + 3];
    for (int i = 0; i < sums.length; i++) {
      sums[i] += ofA * a[i] + ofB * b[i] + (ofC * c[i] + ofD * d[i]);
    }
  }

  public static double[] minus(double[] one, double[] other) {
    double[] difference = new double[one.length];
    for (int i = 0; i < one.length; i++) {
      difference[i] = one[i] - other[i];
    }
    return difference;
  }

  public static double squaredDistance(double[] one, double[] other) {
    double[] difference = minus(one, other);
    return dot(difference, difference);
  }

  public static double sum(double[] values) {
    double total = 0;
    for (double value : values) {
      total += value;
    }
    return total;
  }

  public static double[] mean(double[][] rows) {
    double[] mean = new double[rows[0].length];
    for (double[] row : rows) {
      add(mean, 1, row);
    }
    Arrays.setAll(mean, i -> mean[i] / rows.length);
    return mean;
  }

  public static double[][] transposed(double[][] rows, int width) {
    double[][] columns = new double[width][rows.length];
    for (int row = 0; row < rows.length; row++) {
      for (int column = 0; column < width; column++) {
        columns[column][row] = rows[row][column];
      }
    }
    return columns;
  }
}
