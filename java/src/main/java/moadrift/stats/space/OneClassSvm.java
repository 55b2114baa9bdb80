package moadrift.stats.space;

import java.io.Serializable;
import java.util.Arrays;
import java.util.stream.IntStream;
import moadrift.stats.Rows;

/** A one-class SVM with a Gaussian kernel (Schölkopf et al. 2001), fitted by SMO. */
public final class OneClassSvm implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final double TOLERANCE = 1e-4;

  /** A row on the boundary, as the copy of a support vector is, counts as inside. */
  private static final double BOUNDARY = 1e-3;
  private static final int STEPS_PER_ROW = 100;

  private final double gamma;
  private final double offset;
  private final GridPoints support;
  private final double[] weights;

  public OneClassSvm(double[][] rows, double nu, double gamma) {
    this.gamma = gamma;
    double[] all = new double[rows.length];
    Arrays.setAll(all, row -> Math.min(1, Math.max(0, nu * rows.length - row)));
    double[][] distances = new GridPoints(rows).squaredDistances(rows);
    offset = solve(Rows.map(distances, line -> Exact.gaussian(line, gamma)), all);
    int[] kept = IntStream.range(0, rows.length).filter(row -> all[row] > 0).toArray();
    support = new GridPoints(Rows.select(rows, kept));
    weights = Exact.onGrid(Arrays.stream(kept).mapToDouble(row -> all[row]).toArray());
  }

  /** A 1 or a 0 for each row. */
  public double[][] outliers(double[][] rows) {
    return Rows.map(support.squaredDistances(rows), distances -> {
      double decision = Exact.dot(weights, Exact.gaussian(distances, gamma));
      return new double[] {decision < offset - BOUNDARY ? 1 : 0};
    });
  }

  /**
   * Solves the dual by sequential minimal optimisation, and returns the offset. The working pair is
   * the maximal violating one: weight moves from the row of the highest decision value that has
   * some, to that of the lowest that has room.
   */
  private static double solve(double[][] gram, double[] weights) {
    int count = weights.length;
    double[] decisions = new double[count];
    for (int row = 0; row < count; row++) {
      Exact.add(decisions, weights[row], gram[row]);
    }
    double lowest = 0;
    double highest = 0;
    for (int step = 0; step < STEPS_PER_ROW * count; step++) {
      int up = 0;
      int down = 0;
      lowest = Double.POSITIVE_INFINITY;
      highest = Double.NEGATIVE_INFINITY;
      for (int i = 0; i < count; i++) {
        if (decisions[i] < lowest && weights[i] < 1) {
          up = i;
          lowest = decisions[i];
        }
        if (decisions[i] > highest && weights[i] > 0) {
          down = i;
          highest = decisions[i];
        }
      }
      if (highest - lowest < TOLERANCE) {
        break;
      }
      double wanted = (highest - lowest) / (2 - 2 * gram[up][down]);
      double moved = Math.min(wanted, Math.min(1 - weights[up], weights[down]));
      weights[up] += moved;
      weights[down] -= moved;
      Exact.add(decisions, moved, Exact.minus(gram[up], gram[down]));
    }
    return (lowest + highest) / 2;
  }
}
