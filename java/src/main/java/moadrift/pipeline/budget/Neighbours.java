package moadrift.pipeline.budget;

import java.io.Serializable;
import java.util.Arrays;
import moadrift.core.Block;
import moadrift.stats.Order;

/**
 * Nearest-neighbour voters on the latest labelled rows, which need no fit and so serve at once.
 * The nearest of them is one voter, and the very latest another.
 */
final class Neighbours implements Serializable {
  static final int VOTERS = 2;
  static final int ROWS = 100;
  private static final long serialVersionUID = 1L;

  /** Equal to itself, and further than any range from a measured value. */
  private static final double MISSING = 1e200;

  /** Keeps the ratio of two distances defined where rows repeat. */
  private static final double LEAST_DISTANCE = 1e-12;

  private final double[][] columns;
  private final double[] scales;
  private final double[] labels;

  Neighbours(Block rows, boolean[] nominal) {
    labels = rows.labels();
    columns = new double[rows.width()][rows.size()];
    scales = new double[rows.width()];
    for (int feature = 0; feature < scales.length; feature++) {
      double low = MISSING;
      double high = -MISSING;
      for (int row = 0; row < labels.length; row++) {
        double value = measure(rows.value(row, feature));
        columns[feature][row] = value;
        low = Math.min(low, value);
        high = value == MISSING ? high : Math.max(high, value);
      }
      boolean allOrNothing = nominal[feature] || high <= low;
      scales[feature] = 1 / Math.max(Double.MIN_NORMAL, allOrNothing ? 0 : high - low);
    }
  }

  /** Votes on the first of the rows. */
  void vote(Block coming, Votes votes, int firstVoter) {
    double[] distances = squaredDistances(coming);
    int latest = labels.length - 1;
    int nearest = latest;
    for (int row = latest; row >= 0; row--) {
      nearest = distances[row] < distances[nearest] ? row : nearest;
    }
    double rival = Double.POSITIVE_INFINITY;
    for (int row = 0; row < labels.length; row++) {
      rival = labels[row] != labels[nearest] && distances[row] < rival ? distances[row] : rival;
    }
    votes.add(firstVoter, labels[nearest], 1 - distances[nearest] / rival);
    votes.add(firstVoter + 1, labels[latest], Math.sqrt(distances[nearest] / distances[latest]));
  }

  /** A feature differs by a share of its range, and by 1 at most, as in Gower's distance. */
  private double[] squaredDistances(Block coming) {
    double[] distances = new double[labels.length];
    Arrays.fill(distances, LEAST_DISTANCE);
    for (int feature = 0; feature < scales.length; feature++) {
      double value = measure(coming.value(0, feature));
      double scale = scales[feature];
      double[] column = columns[feature];
      for (int row = 0; row < distances.length; row++) {
        double gap = (column[row] - value) * scale;
        distances[row] += Math.min(1, gap * gap);
      }
    }
    return distances;
  }

  private static double measure(double value) {
    return Order.isMeasured(value) ? value : MISSING;
  }
}
