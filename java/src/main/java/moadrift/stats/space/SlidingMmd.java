package moadrift.stats.space;

import java.io.Serializable;
import java.util.Arrays;
import java.util.function.ToDoubleFunction;
import moadrift.stats.Rows;
import moadrift.stats.Sorter;

/**
 * The unbiased squared MMD between a reference and a sliding window. The kernel's width is the
 * median distance between distinct rows of the reference.
 */
public final class SlidingMmd implements Serializable {
  private static final long serialVersionUID = 1L;

  private final double[][] reference;
  private final GridPoints referencePoints;
  private final GridPoints window;
  private final double gamma;
  private final double ownMean;

  /** Each row's kernel sums: with the reference, and with later rows of the window. */
  private final double[] across;
  private final double[] later;
  private long seen;

  public SlidingMmd(double[][] reference, int windowRows) {
    this.reference = reference;
    referencePoints = new GridPoints(reference);
    window = new GridPoints(new double[windowRows][reference[0].length]);
    across = new double[windowRows];
    later = new double[windowRows];
    double[] distances =
        Arrays.stream(toEarlier(reference)).flatMapToDouble(Arrays::stream).toArray();
    double[] apart = Arrays.stream(distances).filter(distance -> distance > 0).toArray();
    gamma = apart.length == 0 ? 0.5 : 0.5 / Sorter.select(apart, apart.length / 2);
    ownMean = Exact.sum(Exact.gaussian(distances, gamma)) / distances.length;
  }

  public double[][] reference() {
    return reference;
  }

  public void slide(double[][] rows) {
    double[][] distances = referencePoints.squaredDistances(rows);
    for (int row = 0; row < rows.length; row++) {
      slide(rows[row], Exact.sum(Exact.gaussian(distances[row], gamma)));
    }
  }

  private void slide(double[] row, double withReference) {
    int slot = (int) (seen++ % later.length);
    window.set(slot, row);
    int held = (int) Math.min(seen, later.length);
    double[] kernel = Exact.gaussian(window.squaredDistances(new double[][] {row}, held)[0], gamma);
    for (int other = 0; other < kernel.length; other++) {
      later[other] += kernel[other];
    }
    later[slot] = 0;
    across[slot] = withReference;
  }

  /** Valid once the window is full. */
  public double statistic() {
    double size = later.length;
    return ownMean + 2 * (Exact.sum(later) / (size * (size - 1))
        - Exact.sum(across) / (size * reference.length));
  }

  /** Gives the statistic of picked rows against the whole pool. */
  public ToDoubleFunction<int[]> ofPicks(double[][] pool) {
    double[][] gram = Rows.map(toEarlier(pool), line -> Exact.gaussian(line, gamma));
    double[] means = new double[pool.length];
    for (int row = 0; row < pool.length; row++) {
      means[row] += Exact.sum(gram[row]);
      for (int other = 0; other < row; other++) {
        means[other] += gram[row][other];
      }
    }
    Arrays.setAll(means, row -> means[row] / (pool.length - 1));
    double overall = Exact.sum(means) / pool.length;
    return picks -> {
      int[] ordered = picks.clone();
      Arrays.sort(ordered);
      double total = 0;
      for (int row : ordered) {
        // A row that is picked twice stands for two different rows, and adds nothing.
        for (int j = 0; ordered[j] < row; j++) {
          total += gram[row][ordered[j]] - (means[ordered[j]] + (means[row] - overall));
        }
      }
      return 2 * total / (picks.length * (picks.length - 1.0));
    };
  }

  /** Each row's squared distances from the rows before it. */
  private static double[][] toEarlier(double[][] rows) {
    GridPoints points = new GridPoints(rows);
    double[][] distances = new double[rows.length][];
    for (int first = 0; first < rows.length; first += Exact.ROWS_AT_ONCE) {
      int end = Math.min(rows.length, first + Exact.ROWS_AT_ONCE);
      double[][] part = points.squaredDistances(Arrays.copyOfRange(rows, first, end), end);
      for (int row = first; row < end; row++) {
        distances[row] = Arrays.copyOf(part[row - first], row);
      }
    }
    return distances;
  }
}
