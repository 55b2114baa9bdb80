package moadrift.stats.space;

import java.util.Arrays;

/**
 * The sum of a square matrix's singular values. Commons Math would compute their vectors too, which
 * is most of its work.
 */
public final class NuclearNorm {
  private NuclearNorm() {}

  /** Overwrites the matrix. */
  public static double of(double[][] matrix) {
    return Arrays.stream(eigenvalues(bidiagonal(matrix))).map(Math::abs).sum() / 2;
  }

  /**
   * Reflects the matrix into two diagonals, and interleaves them. Beside a diagonal of zeros, they
   * make a symmetric matrix whose eigenvalues are ± the singular values (Golub and Kahan).
   */
  private static double[] bidiagonal(double[][] matrix) {
    int size = matrix.length;
    double[] beside = new double[2 * size];
    for (int step = 0; step < size; step++) {
      double[] column = new double[size];
      for (int row = step; row < size; row++) {
        column[row] = matrix[row][step];
      }
      beside[2 * step] = toReflector(column, step);
      double[] along = Exact.times(column, matrix, size);
      double[] line = matrix[step];
      Exact.add(line, -column[step], along);
      Arrays.fill(line, 0, step + 1, 0);
      beside[2 * step + 1] = toReflector(line, step + 1);
      for (int row = step + 1; row < size; row++) {
        Exact.add(matrix[row], -column[row], along);
        Exact.add(matrix[row], -Exact.dot(matrix[row], line), line);
      }
    }
    return beside;
  }

  /** Gives a vector's length, and makes it the v for which I - vv' reflects it onto an axis. */
  private static double toReflector(double[] vector, int axis) {
    double length = Math.sqrt(Exact.dot(vector, vector));
    if (length > 0) {
      vector[axis] += Math.copySign(length, vector[axis]);
      double scale = 1 / Math.sqrt(length * Math.abs(vector[axis]));
      Arrays.setAll(vector, i -> vector[i] * scale);
    }
    return length;
  }

  /** By QL steps, which each shrink the first entry beside the diagonal that still counts. */
  private static double[] eigenvalues(double[] beside) {
    double[] diagonal = new double[beside.length];
    double negligible = Math.ulp(Math.sqrt(Exact.dot(beside, beside)));
    for (int first = 0; first < diagonal.length; ) {
      int last = first;
      while (Math.abs(beside[last]) > negligible) {
        last++;
      }
      if (last == first) {
        first++;
      } else {
        rotate(diagonal, beside, first, last);
      }
    }
    return diagonal;
  }

  /** One implicit QL step with Wilkinson's shift, on a block that has no zero beside it. */
  private static void rotate(double[] diagonal, double[] beside, int first, int last) {
    double slope = (diagonal[first + 1] - diagonal[first]) / (2 * beside[first]);
    double pivot = diagonal[last] - diagonal[first]
        + beside[first] / (slope + Math.copySign(Math.sqrt(slope * slope + 1), slope));
    double sine = 1;
    double cosine = 1;
    double moved = 0;
    for (int i = last - 1; i >= first; i--) {
      double bulge = sine * beside[i];
      double kept = cosine * beside[i];
      beside[i + 1] = Math.sqrt(bulge * bulge + pivot * pivot);
      sine = bulge / beside[i + 1];
      cosine = pivot / beside[i + 1];
      double lower = diagonal[i + 1] - moved;
      double mixed = (diagonal[i] - lower) * sine + 2 * cosine * kept;
      moved = sine * mixed;
      diagonal[i + 1] = lower + moved;
      pivot = cosine * mixed - kept;
    }
    diagonal[first] -= moved;
    beside[first] = pivot;
    beside[last] = 0;
  }
}
