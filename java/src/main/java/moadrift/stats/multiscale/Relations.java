package moadrift.stats.multiscale;

import static moadrift.stats.multiscale.Kinds.UNIT;

import java.io.Serializable;
import java.util.Arrays;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * Chooses the pairs of numeric features whose relation is watched, and scores them.
 *
 * <p>A residual is a level less its regression on that of the most correlated feature, so it shows
 * a shift that the feature's cycles hide. The mean of a product follows the pair's correlation.
 */
final class Relations implements Serializable {
  private static final long serialVersionUID = 1L;

  /** All pairs are watched up to this many. Beyond that, each feature meets its next few. */
  private static final int MOST_PAIRS = 150;
  private static final int LEAST_NEIGHBOURS = 2;

  /** A feature's closest partner is sought this far on either side, which keeps the cost linear. */
  private static final int REACH = 64;
  private static final double LEAST_CORRELATION = 0.6;
  private static final double MOST_CORRELATION = 0.99;

  /** Clipped factors give products with light tails. */
  private static final double CLIP = 1.3 * UNIT;
  private static final double PRODUCT_SCALE = 1.5 / UNIT;

  final int[][] residuals;
  final int[][] products;
  final double[] correlations;
  private final double[] slopes;

  /** Takes sampled rows whose first {@code count} scores are the levels. */
  Relations(double[][] levels, int count) {
    double[][] lines = standardised(levels, count);
    double[] best = new double[count];
    int[] partners = new int[count];
    for (int step = 1; step <= REACH; step++) {
      int by = step;
      double[] found =
          Vectors.of(Math.max(0, count - step), i -> Vectors.dot(lines[i], lines[i + by]));
      for (int side = 0; side < 2; side++) {
        for (int lower = 0; lower < found.length; lower++) {
          int own = lower + side * step;
          // The margin keeps rounding from deciding between copies of a feature.
          if (Math.abs(found[lower]) > Math.abs(best[own]) + 1e-9) {
            best[own] = found[lower];
            partners[own] = lower + (1 - side) * step;
          }
        }
      }
    }
    int[] close = Vectors.where(count, i -> Math.abs(best[i]) > LEAST_CORRELATION);
    residuals = new int[][] {close, Arrays.stream(close).map(i -> partners[i]).toArray()};
    slopes = Vectors.of(close.length, i -> Vectors.clip(best[close[i]], MOST_CORRELATION));

    SortedSet<Long> pairs = new TreeSet<>();
    int neighbours =
        Math.min(count / 2, Math.max(LEAST_NEIGHBOURS, MOST_PAIRS / Math.max(1, count)));
    for (int i = 0; i < count; i++) {
      for (int step = 1; step <= neighbours; step++) {
        pairs.add(pair(i, (i + step) % count));
      }
    }
    Arrays.stream(close).forEach(i -> pairs.add(pair(i, partners[i])));
    products = new int[][] {pairs.stream().mapToInt(pair -> (int) (pair >> 32)).toArray(),
      pairs.stream().mapToInt(Long::intValue).toArray()};
    correlations =
        Vectors.of(pairs.size(), i -> Vectors.dot(lines[products[0][i]], lines[products[1][i]]));
  }

  private static long pair(int one, int other) {
    return (long) Math.min(one, other) << 32 | Math.max(one, other);
  }

  /** Gives one line for each of the first scores, as {@link #line} does. */
  static double[][] standardised(double[][] scores, int count) {
    double[][] lines = new double[count][];
    Arrays.setAll(lines, score -> line(scores, score));
    return lines;
  }

  /** Gives a score's values with mean 0 and length 1; all 0 if it is constant. */
  static double[] line(double[][] scores, int score) {
    double[] values = Vectors.column(scores, score);
    double mean = Vectors.mean(values);
    double[] centred = Vectors.of(values.length, row -> values[row] - mean);
    double length = Math.sqrt(Vectors.dot(centred, centred));
    return Vectors.of(values.length, row -> length > 1e-9 ? centred[row] / length : 0);
  }

  /** Writes the residuals and then the products from {@code first} on, given the level scores. */
  void score(int first, double[] scores, double[] clipped) {
    for (int i = 0; i < slopes.length; i++) {
      double residual = scores[residuals[0][i]] - slopes[i] * scores[residuals[1][i]];
      scores[first + i] = Vectors.clip(1 / Math.sqrt(1 - slopes[i] * slopes[i]) * residual, 1);
    }
    for (int place = 0; place < clipped.length; place++) {
      clipped[place] = Math.min(CLIP, Math.max(-CLIP, scores[place]));
    }
    int[] one = products[0];
    int[] other = products[1];
    int at = first + slopes.length;
    for (int i = 0; i < one.length; i++) {
      scores[at + i] = PRODUCT_SCALE * (clipped[one[i]] * clipped[other[i]]);
    }
  }
}
