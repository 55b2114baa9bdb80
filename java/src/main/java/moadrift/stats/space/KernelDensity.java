package moadrift.stats.space;

import java.io.Serializable;
import java.util.Arrays;
import moadrift.stats.Rows;

/**
 * A Gaussian on each row, each with a full covariance of its own (Song et al., KDD 2007). EM fits
 * the covariances, until the leave-one-out log-likelihood changes by under 1%. A kernel's log
 * density is a quadratic in the row, so one matrix product gives them all.
 */
public final class KernelDensity implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Added to every variance. A kernel explains only a few rows, and would collapse onto them. */
  private static final double RIDGE = 1.0 / 512;
  private static final int MOST_ROUNDS = 40;
  private static final double TOLERANCE = 0.01;

  /** A log density this far below the largest adds nothing. */
  private static final double NEGLIGIBLE = 40;

  /** For each monomial, its coefficient in each kernel. */
  private double[][] quadratics;

  public KernelDensity(double[][] rows) {
    int count = rows.length;
    double[][] terms = Rows.map(rows, KernelDensity::monomials);
    double[][] weights = new double[count][count];
    for (int kernel = 0; kernel < count; kernel++) {
      Arrays.fill(weights[kernel], 1);
      weights[kernel][kernel] = 0;
    }
    double earlier = Double.POSITIVE_INFINITY;
    for (int round = 0; round <= MOST_ROUNDS; round++) {
      double[][] sums = Exact.times(weights, terms, terms[0].length);
      quadratics = Exact.transposed(Rows.zip(rows, sums, KernelDensity::quadratic), sums[0].length);
      double[][] logs = Exact.times(terms, quadratics, count);
      double likelihood = -count * Math.log(count - 1);
      for (int row = 0; row < count; row++) {
        logs[row][row] = Double.NEGATIVE_INFINITY;
        double total = logSum(logs[row]);
        for (int kernel = 0; kernel < count; kernel++) {
          weights[kernel][row] = logs[row][kernel] - total;
        }
        likelihood += total;
      }
      if (Math.abs(likelihood - earlier) < TOLERANCE * Math.abs(earlier)) {
        break;
      }
      // Only a kernel's relative weights count. The grid keeps the twins' last bits out.
      weights = Rows.map(weights, line -> Exact.onGrid(relative(line, largest(line))));
      earlier = likelihood;
    }
  }

  public double[] logDensities(double[][] rows) {
    int count = quadratics[0].length;
    return Arrays.stream(Exact.times(Rows.map(rows, KernelDensity::monomials), quadratics, count))
        .mapToDouble(logs -> logSum(logs) - Math.log(count)).toArray();
  }

  /** Gives the products of each pair among 1 and a row's values. */
  private static double[] monomials(double[] row) {
    double[] extended = Rows.afterOne(row);
    double[] terms = new double[place(extended.length, 0)];
    for (int i = 0; i < extended.length; i++) {
      for (int j = 0; j <= i; j++) {
        terms[place(i, j)] = extended[i] * extended[j];
      }
    }
    return terms;
  }

  private static int place(int first, int second) {
    return first * (first + 1) / 2 + second;
  }

  /** Gives a kernel's coefficients, from its weighted sums of the rows' monomials. */
  private static double[] quadratic(double[] centre, double[] sums) {
    int width = centre.length;
    double[][] covariance = new double[width][width];
    // This takes 1 and a row's values to the row's offset from the centre.
    double[][] offsets = new double[width][width + 1];
    for (int i = 0; i < width; i++) {
      offsets[i][0] = -centre[i];
      offsets[i][i + 1] = 1;
      for (int j = 0; j <= i; j++) {
        covariance[i][j] = centre[i] * centre[j] + (sums[place(i + 1, j + 1)]
            - centre[i] * sums[place(j + 1, 0)] - centre[j] * sums[place(i + 1, 0)]) / sums[0];
      }
    }
    double[][] root = Cholesky.of(covariance, RIDGE);
    double[][] whitened = Exact.transposed(Cholesky.solve(root, offsets), width + 1);
    double[] quadratic = new double[sums.length];
    for (int i = 0; i <= width; i++) {
      for (int j = 0; j <= i; j++) {
        quadratic[place(i, j)] = Exact.dot(whitened[i], whitened[j]) * (i == j ? -0.5 : -1);
      }
    }
    for (int i = 0; i < width; i++) {
      quadratic[0] -= Math.log(Math.sqrt(2 * Math.PI) * root[i][i]);
    }
    return quadratic;
  }

  private static double logSum(double[] logs) {
    double largest = largest(logs);
    return largest + Math.log(Exact.sum(relative(logs, largest)));
  }

  private static double[] relative(double[] logs, double largest) {
    double[] ratios = new double[logs.length];
    for (int i = 0; i < logs.length; i++) {
      ratios[i] = logs[i] > largest - NEGLIGIBLE ? Math.exp(logs[i] - largest) : 0;
    }
    return ratios;
  }

  private static double largest(double[] values) {
    double largest = Double.NEGATIVE_INFINITY;
    for (double value : values) {
      largest = value > largest ? value : largest;
    }
    return largest;
  }
}
