package moadrift.stats.space;

import java.io.Serializable;
import java.util.Arrays;
import java.util.stream.IntStream;
import moadrift.stats.Rows;

/** A one-class SVM with a Gaussian kernel (Schölkopf et al. 2001), fitted pair by pair. */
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
      double likeness = Exact.dot(weights, Exact.gaussian(distances, gamma));
      return new double[] {likeness < offset - BOUNDARY ? 1 : 0};
    });
  }

  /** Moves weight from the most typical row that has some to the least typical that has room. */
  private static double solve(double[][] gram, double[] weights) {
    int count = weights.length;
    double[] likeness = new double[count];
    for (int row = 0; row < count; row++) {
      Exact.add(likeness, weights[row], gram[row]);
    }
    double lowest = 0;
    double highest = 0;
    for (int step = 0; step < STEPS_PER_ROW * count; step++) {
      int taker = 0;
      int giver = 0;
      lowest = Double.POSITIVE_INFINITY;
      highest = Double.NEGATIVE_INFINITY;
      for (int i = 0; i < count; i++) {
        if (likeness[i] < lowest && weights[i] < 1) {
          taker = i;
          lowest = likeness[i];
        }
        if (likeness[i] > highest && weights[i] > 0) {
          giver = i;
          highest = likeness[i];
        }
      }
      if (highest - lowest < TOLERANCE) {
        break;
      }
      double wanted = (highest - lowest) / (2 - 2 * gram[taker][giver]);
      double moved = Math.min(wanted, Math.min(1 - weights[taker], weights[giver]));
      weights[taker] += moved;
      weights[giver] -= moved;
      Exact.add(likeness, moved, Exact.minus(gram[taker], gram[giver]));
    }
    return (lowest + highest) / 2;
  }
}
