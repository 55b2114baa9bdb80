package moadrift.stats.series;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import moadrift.stats.Calibration;
import moadrift.stats.Rng;
import moadrift.stats.Sorter;
import moadrift.stats.histograms.QuantTree;

/** Pearson's statistic of the exponentially weighted shares of a QuantTree's bins. */
public final class EwmaChart implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int STREAMS = 10_000;

  /** The statistic has settled after this many times 1 / weight rows. */
  private static final int SETTLING = 3;
  private static final int SILENT_ROWS = 5;

  /** Longer runs would leave too few alarms among the streams, and are extrapolated. */
  private static final int LONGEST_SIMULATED = 1000;
  private static final int FEWEST_STREAMS = 500;

  /** Higher limits are passed in shorter clumps, so alarms thin out more slowly than the tail. */
  private static final double SLOWER_THAN_TAIL = 1.15;
  private static final Map<List<Number>, double[]> KNOWN = new ConcurrentHashMap<>();

  private final double weight;
  private final double[] expected;
  private final double[] shares;
  private double value;

  /** Follows the bins of a tree of {@code size} rows, from their expected shares. */
  public EwmaChart(int size, int bins, double weight) {
    this(expectedShares(size, bins), weight);
  }

  private EwmaChart(double[] expected, double weight) {
    this.weight = weight;
    this.expected = expected;
    shares = expected.clone();
  }

  /** A chart like this one at its start. */
  public EwmaChart fresh() {
    return new EwmaChart(expected, weight);
  }

  /** Gives the statistic after a row in this bin. */
  public double add(int bin) {
    double kept = 1 - weight;
    // The statistic is the sum of share² / expected, less 1. Only one share does not just fade.
    double gain = weight * (2 * kept * shares[bin] + weight) / expected[bin];
    value = kept * kept * (value + 1) + gain - 1;
    for (int other = 0; other < shares.length; other++) {
      shares[other] *= kept;
    }
    shares[bin] += weight;
    return value;
  }

  /**
   * Simulates the limits that give each row one chance in {@code runLength} of the first false
   * alarm. The last holds for all later rows.
   */
  public static double[] thresholds(int size, int bins, double weight, int runLength) {
    return KNOWN.computeIfAbsent(List.of(size, bins, weight, runLength), key ->
        limits(simulate(size, bins, weight, 2 * (int) Math.ceil(SETTLING / weight)), runLength));
  }

  private static double[] limits(double[][] paths, int runLength) {
    int settled = paths.length / 2;
    int simulated = Math.min(runLength, LONGEST_SIMULATED);
    double[] limits = new double[paths.length];
    Arrays.fill(limits, Double.POSITIVE_INFINITY);
    int[] silent = IntStream.range(0, STREAMS).toArray();
    int row = SILENT_ROWS;
    for (; row < paths.length && (row <= settled || silent.length >= FEWEST_STREAMS); row++) {
      double[] values = paths[row];
      double limit = top(Arrays.stream(silent).mapToDouble(i -> values[i]).toArray(), simulated)
          + Calibration.MARGIN;
      limits[row] = limit;
      silent = Arrays.stream(silent).filter(i -> values[i] <= limit).toArray();
    }
    limits[settled] = Arrays.stream(limits, settled, row).average().orElseThrow();
    // The root's tail is close to an exponential one, whose scale is its mean excess.
    double[] late = Arrays.stream(paths).skip(settled).flatMapToDouble(Arrays::stream).toArray();
    double high = top(late, LONGEST_SIMULATED) + Calibration.MARGIN;
    double meanExcess = Arrays.stream(late).filter(x -> x > high)
        .map(x -> Math.sqrt(x) - Math.sqrt(high)).average().orElse(0);
    double rise = SLOWER_THAN_TAIL * meanExcess * Math.log((double) runLength / simulated);
    return Arrays.stream(limits, 0, settled + 1).map(x -> Math.pow(Math.sqrt(x) + rise, 2))
        .toArray();
  }

  /** Gives the value that a further one exceeds about once in so many times. */
  private static double top(double[] values, int oneIn) {
    return Sorter.select(values, values.length - Math.max(1, (values.length + oneIn / 2) / oneIn));
  }

  /** A tree's true shares are a Dirichlet draw, so its stream of bins is that of a Pólya urn. */
  private static double[][] simulate(int size, int bins, double weight, int rows) {
    int[] edges = QuantTree.binEdges(size, bins);
    int[] balls = new int[size + 1 + rows];
    for (int bin = 0; bin < bins; bin++) {
      Arrays.fill(balls, edges[bin], edges[bin + 1], bin);
    }
    double[][] paths = new double[rows][STREAMS];
    double[] expected = expectedShares(size, bins);
    Rng rng = new Rng(0);
    for (int stream = 0; stream < STREAMS; stream++) {
      EwmaChart chart = new EwmaChart(expected, weight);
      for (int row = 0, ball = size + 1; row < rows; row++, ball++) {
        balls[ball] = balls[rng.below(ball)];
        paths[row][stream] = chart.add(balls[ball]);
      }
    }
    return paths;
  }

  private static double[] expectedShares(int size, int bins) {
    int[] edges = QuantTree.binEdges(size, bins);
    return IntStream.range(0, bins).mapToDouble(i -> (edges[i + 1] - edges[i]) / (size + 1.0))
        .toArray();
  }
}
