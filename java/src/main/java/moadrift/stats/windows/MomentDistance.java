package moadrift.stats.windows;

import java.util.Arrays;
import moadrift.stats.Rows;
import moadrift.stats.space.Exact;

/**
 * A distance between the means and covariances of values, which must be on Exact's grid. A summary
 * is the matrix of the sums of products among the values and 1.
 */
public abstract class MomentDistance extends AdditiveStatistic {
  private static final long serialVersionUID = 1L;

  /** Gives each scaled row's values. */
  protected abstract double[][] values(double[][] rows);

  @Override
  protected final double[][] encode(double[][] rows) {
    return Rows.map(values(rows), Rows::afterOne);
  }

  /** There is one distance, of all columns together. */
  @Override
  public final double between(Summary past, Summary recent) {
    return distance(past, recent, 0);
  }

  @Override
  public final Summary summary(double[][] codes) {
    int width = codes[0].length;
    return new Summary(Exact.times(Exact.transposed(codes, width), codes, width), codes.length);
  }

  protected static double[] meanRow(Summary moments) {
    return Arrays.stream(moments.counts(0), 1, moments.width())
        .map(sum -> sum / moments.counts(0)[0]).toArray();
  }

  /** Gives the sample covariance. */
  protected static double[][] covariance(Summary moments) {
    double[] sums = moments.counts(0);
    double[][] covariance = new double[sums.length - 1][sums.length - 1];
    for (int i = 1; i < sums.length; i++) {
      for (int j = 1; j < sums.length; j++) {
        covariance[i - 1][j - 1] =
            (moments.counts(i)[j] - sums[i] * sums[j] / sums[0]) / (sums[0] - 1);
      }
    }
    return covariance;
  }

  @Override
  final Summary empty(int width) {
    return new Summary(width, width);
  }

  @Override
  final void add(Summary summary, double[] code, double weight) {
    summary.multiply(code, weight);
  }
}
