package moadrift.stats.space;

import java.io.Serializable;
import java.util.Arrays;
import moadrift.stats.Rows;
import org.apache.commons.math3.linear.Array2DRowRealMatrix;
import org.apache.commons.math3.linear.EigenDecomposition;

/** Principal components, the same in both languages. */
public final class Pca implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Weighting the columns unequally by this much parts equal eigenvalues, fixing their basis. */
  private static final double TILT = 1e-4;
  private static final double LEAST_VARIANCE = 1e-7;

  /** Added to all eigenvalues, since the library may not converge on several that are 0. */
  private static final double LIFT = 1;

  private final double[] mean;
  private final double[] variances;
  private final double[][] axes;
  private final double[][] byColumn;

  /** Keeps at most {@code most} components, and no more than hold that share of the variance. */
  public Pca(double[][] rows, int most, double share) {
    int width = rows[0].length;
    mean = Exact.onGrid(Exact.mean(rows));
    double[][] tilted = Rows.map(rows, row -> {
      double[] centred = Exact.minus(row, mean);
      Arrays.setAll(centred, i -> centred[i] * (1 + TILT * i / width));
      return centred;
    });
    // With more columns than rows, the rows' own products have the same eigenvalues.
    boolean wide = width > rows.length;
    EigenDecomposition eigen = liftedEigen(wide ? Exact.transposed(tilted, width) : tilted);
    double[] all =
        Arrays.stream(eigen.getRealEigenvalues()).map(x -> (x - LIFT) / rows.length).toArray();
    double wanted = share * Exact.sum(all);
    int kept = 0;
    for (double earlier = 0; kept < Math.min(most, all.length) && all[kept] > LEAST_VARIANCE
        && earlier < wanted; kept++) {
      earlier += all[kept];
    }
    variances = Arrays.copyOf(all, kept);
    double[][] vectors = new double[kept][];
    Arrays.setAll(vectors, i -> eigen.getEigenvector(i).toArray());
    axes = wide ? Exact.times(vectors, tilted, width) : vectors;
    for (int i = 0; i < kept; i++) {
      double length = wide ? Math.sqrt(rows.length * variances[i]) : 1;
      axes[i] = withPositiveLargest(
          Arrays.stream(axes[i]).map(x -> Exact.onGrid(x / length)).toArray());
    }
    byColumn = Exact.transposed(axes, width);
  }

  /** Of the products of the matrix's columns with each other. */
  private static EigenDecomposition liftedEigen(double[][] matrix) {
    int size = matrix[0].length;
    double[][] products = Exact.times(Exact.transposed(matrix, size), matrix, size);
    for (int i = 0; i < size; i++) {
      products[i][i] += LIFT;
    }
    return new EigenDecomposition(new Array2DRowRealMatrix(products, false));
  }

  private static double[] withPositiveLargest(double[] axis) {
    double largest = Arrays.stream(axis).reduce(0, (a, b) -> Math.abs(b) > Math.abs(a) ? b : a);
    return Arrays.stream(axis).map(x -> x * Math.signum(largest)).toArray();
  }

  public double[] variances() {
    return variances;
  }

  public double[][] axes() {
    return axes;
  }

  public double[][] projections(double[][] rows) {
    return project(Rows.map(rows, row -> Exact.minus(row, mean)));
  }

  /** The projections, then each row's distance from the components' subspace. */
  public double[][] coordinates(double[][] rows) {
    double[][] centred = Rows.map(rows, row -> Exact.minus(row, mean));
    return Rows.zip(centred, project(centred), (row, projections) -> {
      double lost = Exact.dot(row, row) - Exact.dot(projections, projections);
      double[] coordinates = Arrays.copyOf(projections, axes.length + 1);
      coordinates[axes.length] = Exact.onGrid(Math.sqrt(Math.max(0, lost)));
      return coordinates;
    });
  }

  /** What each value differs by from its reconstruction. */
  public double[][] errors(double[][] rows) {
    double[][] centred = Rows.map(rows, row -> Exact.minus(row, mean));
    return Rows.zip(centred, Exact.times(project(centred), axes, mean.length),
        (row, rebuilt) -> Exact.onGrid(Exact.minus(row, rebuilt)));
  }

  private double[][] project(double[][] centred) {
    return Rows.map(Exact.times(centred, byColumn, axes.length), Exact::onGrid);
  }
}
