package moadrift.stats.space;

/**
 * The lower triangular factor of a covariance. Commons Math's checks and copies take several times
 * as long as the work does, on the thousands of small matrices that one reference needs.
 */
public final class Cholesky {
  private Cholesky() {}

  /** Factors the matrix with {@code ridge} added to its diagonal. */
  public static double[][] of(double[][] matrix, double ridge) {
    double[][] root = new double[matrix.length][matrix.length];
    for (int i = 0; i < root.length; i++) {
      for (int j = 0; j <= i; j++) {
        double left = matrix[i][j];
        for (int k = 0; k < j; k++) {
          left -= root[i][k] * root[j][k];
        }
        root[i][j] = j < i ? left / root[j][j] : Math.sqrt(left + ridge);
      }
    }
    return root;
  }

  /** Multiplies lines by the factor's inverse, in place. */
  public static double[][] solve(double[][] root, double[][] lines) {
    for (int i = 0; i < root.length; i++) {
      for (int j = 0; j < i; j++) {
        Exact.add(lines[i], -root[i][j], lines[j]);
      }
      for (int k = 0; k < lines[i].length; k++) {
        lines[i][k] /= root[i][i];
      }
    }
    return lines;
  }
}
