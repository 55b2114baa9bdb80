package moadrift.stats.histograms;

import java.io.Serializable;

/** The Pólya tree test of two samples (Holmes, Caron, Griffin and Stephens 2015), on counts. */
public final class PolyaTree implements Serializable {
  private static final long serialVersionUID = 1L;

  private final double prior;

  /** By level: ln Γ(x + count) - ln Γ(x), for x = a and x = 2a. */
  private final double[][][] table;

  public PolyaTree(int levels, double prior) {
    this.prior = prior;
    table = new double[levels][2][0];
  }

  /** Gives the log odds of two distributions against one. */
  public double logOdds(double[] first, double[] second) {
    int[] one = new int[first.length];
    int[] other = new int[first.length];
    int rows = 0;
    for (int bin = 0; bin < one.length; bin++) {
      one[bin] = (int) (first[bin] + 0.5);
      other[bin] = (int) (second[bin] + 0.5);
      rows += one[bin] + other[bin];
    }
    if (rows >= table[0][0].length) {
      fillTable(rows + 2 * one.length);
    }
    double total = 0;
    for (int level = table.length - 1; level >= 0; level--) {
      for (int node = 0; node < 1 << level; node++) {
        int l1 = one[2 * node];
        int r1 = one[2 * node + 1];
        int l2 = other[2 * node];
        int r2 = other[2 * node + 1];
        double apart = evidence(level, l1, r1) + evidence(level, l2, r2);
        total += apart - evidence(level, l1 + l2, r1 + r2);
        one[node] = l1 + r1;
        other[node] = l2 + r2;
      }
    }
    return total;
  }

  /** That is ln B(a + left, a + right) - ln B(a, a). */
  private double evidence(int level, int left, int right) {
    return table[level][0][left] + table[level][0][right] - table[level][1][left + right];
  }

  private void fillTable(int most) {
    for (int level = 0; level < table.length; level++) {
      for (int times = 1; times <= 2; times++) {
        double start = prior * ((level + 1) * (level + 1)) * times;
        double[] line = new double[most + 1];
        for (int count = 0; count < most; count++) {
          line[count + 1] = line[count] + Math.log(start + count);
        }
        table[level][times - 1] = line;
      }
    }
  }
}
