package moadrift.stats.multiscale;

import static moadrift.stats.multiscale.Kinds.UNIT;

import java.io.Serializable;
import java.util.Arrays;
import java.util.stream.IntStream;
import moadrift.stats.Order;

/**
 * Maps each number to its normal score in the reference, and to its excess over the range.
 *
 * <p>A value falls in a cell: at one of 31 quantiles, or between two. So ties are exact. A
 * feature's place is its position among the numeric {@code features}.
 */
final class Ranks implements Serializable {
  private static final long serialVersionUID = 1L;

  // The rows of marks, by feature. USUAL_STEP is 0 for one that is not smooth.
  static final int LOW = 0;
  static final int HIGH = 1;
  static final int WIDTH = 2;
  static final int MEDIAN = 3;
  static final int QUARTILES = 4;
  static final int MEAN = 5;
  static final int DEVIATION = 6;
  static final int MEAN_SPREAD = 7;
  static final int USUAL_STEP = 8;
  static final int LOW_SLOPE = 9;
  static final int HIGH_SLOPE = 10;
  static final int SHIFT = 11;
  static final int SCALE = 12;

  private static final int CUTS = 31;

  // Beyond the outer cuts a level goes on at the slope of the last few, up to a bound.
  private static final int TAIL_CUTS = 6;
  private static final double TAIL_LEVELS = 0.74 * UNIT;
  private static final double MOST_TAIL = 1.3 * UNIT;
  private static final int SEGMENTS = 16;
  private static final double SPREAD_SCALE = 0.5 / UNIT;

  /** A feature is smooth if its median step is under this share of its interquartile range. */
  private static final double SMOOTH = 0.25;
  private static final double SMALLEST = 1e-100;

  final int[] features;
  final double[][] marks;
  private final double[][] cuts;
  private final double[][] levels;

  Ranks(double[][] reference, int[] features) {
    this.features = features;
    cuts = new double[features.length][CUTS];
    levels = new double[features.length][2 * CUTS + 1];
    marks = new double[SCALE + 1][features.length];
    Arrays.fill(marks[WIDTH], 1);
    Arrays.fill(marks[SCALE], 1);
    for (int place = 0; place < features.length; place++) {
      double[] values = Vectors.measured(reference, features[place]);
      if (values.length > 0) {
        double[] ordered = Vectors.sorted(values);
        fitLevels(place, ordered);
        fitMarks(place, values, ordered);
      }
    }
  }

  private void fitLevels(int place, double[] ordered) {
    int count = ordered.length;
    double[] own = cuts[place];
    // A cell lies between two ranks. Those of a repeated cut are never reached.
    int[] ranks = new int[2 * CUTS + 2];
    for (int cut = 0; cut < CUTS; cut++) {
      // Logistic shares, from 1.5% to 98.5%, lie about evenly on the normal scale.
      own[cut] = ordered[(int) (1 / (1 + Math.exp(-0.28 * (cut - CUTS / 2))) * count)];
      ranks[2 * cut + 1] = Order.countBelow(ordered, own[cut]);
      ranks[2 * cut + 2] = Order.countBelow(ordered, Math.nextUp(own[cut]));
    }
    ranks[2 * CUTS + 1] = count;
    double[] middles =
        Vectors.of(2 * CUTS + 1, cell -> (ranks[cell] + ranks[cell + 1] + 1.0) / (2.0 * count + 2));
    middles[0] = (ranks[1] + 0.5) / (count + 1);
    middles[2 * CUTS] = (ranks[2 * CUTS] + 0.5) / (count + 1);
    // Tukey's lambda approximation to the normal quantile.
    double[] normal = Vectors.of(middles.length, cell -> Vectors.clip(
        UNIT * 4.91 * (Math.pow(middles[cell], 0.14) - Math.pow(1 - middles[cell], 0.14)), 1));
    double[] shares = Vectors.of(middles.length, cell ->
        cell < 2 || cell == 2 * CUTS || own[cell / 2] > own[cell / 2 - 1]
            ? (double) (ranks[cell + 1] - ranks[cell]) / count : 0);
    double mean = Vectors.dot(shares, normal);
    double[] centred = Vectors.of(normal.length, cell -> normal[cell] - mean);
    levels[place] = centred;
    marks[MEAN_SPREAD][place] =
        Vectors.dot(shares, Vectors.of(centred.length, cell -> centred[cell] * centred[cell]));
    marks[LOW_SLOPE][place] = slope(own[TAIL_CUTS] - own[0]);
    marks[HIGH_SLOPE][place] = slope(own[CUTS - 1] - own[CUTS - 1 - TAIL_CUTS]);
  }

  private static double slope(double tail) {
    return tail > SMALLEST ? TAIL_LEVELS / tail : 0;
  }

  private void fitMarks(int place, double[] values, double[] ordered) {
    int count = values.length;
    // The second most extreme segment sets the range, so that the reference shows an excess.
    int[] edges = IntStream.rangeClosed(0, SEGMENTS).map(i -> (int) ((long) i * count / SEGMENTS))
        .distinct().toArray();
    int segments = edges.length - 1;
    int second = Math.min(1, segments - 1);
    double low = Vectors.sorted(Vectors.of(segments,
        i -> Arrays.stream(values, edges[i], edges[i + 1]).min().orElseThrow()))[second];
    double high = Vectors.sorted(Vectors.of(segments, i -> Arrays
        .stream(values, edges[i], edges[i + 1]).max().orElseThrow()))[segments - 1 - second];
    marks[LOW][place] = low;
    marks[HIGH][place] = high;
    marks[WIDTH][place] = high > low ? high - low : high != 0 ? Math.abs(high) : 1;
    marks[MEDIAN][place] = ordered[count / 2];
    marks[QUARTILES][place] = quartiles(ordered);
    marks[MEAN][place] = Vectors.mean(values);
    marks[DEVIATION][place] = Vectors.deviation(values);
    double step = Vectors.sorted(
        Vectors.of(count, i -> Math.abs(values[i] - values[Math.max(0, i - 1)])))[count / 2];
    marks[USUAL_STEP][place] = step < SMOOTH * quartiles(ordered) ? step : 0;
  }

  private static double quartiles(double[] ordered) {
    return ordered[ordered.length - 1 - ordered.length / 4] - ordered[ordered.length / 4];
  }

  double shareOutside(int place, double[] values) {
    return (double) Arrays.stream(values)
        .filter(value -> value < marks[LOW][place] || value > marks[HIGH][place]).count()
        / values.length;
  }

  boolean isRecentred(int place) {
    return marks[SHIFT][place] != 0 || marks[SCALE][place] != 1;
  }

  void undoRecentring(int place) {
    marks[SHIFT][place] = 0;
    marks[SCALE][place] = 1;
  }

  /** Maps the median and the quartiles of these values onto the reference's. */
  void recentre(int place, double[] values) {
    double[] ordered = Vectors.sorted(values);
    double own = marks[QUARTILES][place];
    double scale = Math.min(own, quartiles(ordered)) > SMALLEST ? own / quartiles(ordered) : 1;
    marks[SCALE][place] = scale;
    marks[SHIFT][place] = marks[MEDIAN][place] - scale * ordered[ordered.length / 2];
  }

  /** Writes the level, spread and range scores. Those of a missing value stay 0. */
  void score(double[] row, boolean recentred, int firstRange, double[] scores) {
    int count = features.length;
    for (int place = 0; place < count; place++) {
      double value = row[features[place]];
      value = recentred ? value * marks[SCALE][place] + marks[SHIFT][place] : value;
      if (Order.isMeasured(value)) {
        double[] own = cuts[place];
        double level = levels[place][cell(own, value)];
        if (value > own[CUTS - 1]) {
          level += Math.min(MOST_TAIL, (value - own[CUTS - 1]) * marks[HIGH_SLOPE][place]);
        } else if (value < own[0]) {
          level -= Math.min(MOST_TAIL, (own[0] - value) * marks[LOW_SLOPE][place]);
        }
        scores[place] = level;
        scores[count + place] = SPREAD_SCALE * (level * level - marks[MEAN_SPREAD][place]);
        if (value > marks[HIGH][place] || value < marks[LOW][place]) {
          double excess = Math.max(value - marks[HIGH][place], marks[LOW][place] - value);
          scores[firstRange + place] = Math.min(1, excess / marks[WIDTH][place]);
        }
      }
    }
  }

  private static int cell(double[] cuts, double value) {
    int below = 0;
    for (int half = 16; half > 0; half >>= 1) {
      // The sign bit spares a branch that could not be predicted. Adding 0 makes -0.0 positive.
      long sign = Double.doubleToRawLongBits(cuts[below + half - 1] - value + 0.0) >> 63;
      below += half & (int) sign;
    }
    return 2 * below + (cuts[Math.min(below, CUTS - 1)] == value ? 1 : 0);
  }
}
