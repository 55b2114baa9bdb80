package moadrift.stats.multiscale;

/** Adds up the reference's scores by hour of the week, in even and in odd weeks. */
final class SeasonTotals {
  static final int WEEK = 168;
  private static final int DAY = 24;
  private static final double LEAST_RELIABILITY = 0.3;

  private final double[][] sums;
  private final double[] counts = new double[2 * WEEK];

  SeasonTotals(int scores) {
    sums = new double[2 * WEEK][scores];
  }

  static int hour(double seconds, int period) {
    return Math.floorMod((long) Math.floor(seconds / 3600), period);
  }

  void add(double[] scores, double seconds) {
    if (Double.isFinite(seconds)) {
      int hour = hour(seconds, 2 * WEEK);
      counts[hour]++;
      for (int i = 0; i < scores.length; i++) {
        sums[hour][i] += scores[i];
      }
    }
  }

  /** Gives the offsets by hour of the week: the day's cycle, and the week's beyond it. */
  double[][] profile() {
    double[][] profile = new double[WEEK][sums[0].length];
    for (int score = 0; score < sums[0].length; score++) {
      double[] own = Vectors.column(sums, score);
      double mean = Vectors.sum(own) / Math.max(1, Vectors.sum(counts));
      double[] offsets = Vectors.of(own.length, hour -> own[hour] - counts[hour] * mean);
      double[] daily = cycle(offsets, DAY);
      double[] weekly = cycle(
          Vectors.of(own.length, hour -> offsets[hour] - counts[hour] * daily[hour % DAY]), WEEK);
      for (int hour = 0; hour < WEEK; hour++) {
        profile[hour][score] = daily[hour % DAY] + weekly[hour];
      }
    }
    return profile;
  }

  /** Gives the mean at each hour, shrunk by its reliability between even and odd periods. */
  private double[] cycle(double[] offsets, int period) {
    double[] folded = new double[2 * period];
    double[] rows = new double[2 * period];
    for (int hour = 0; hour < offsets.length; hour++) {
      folded[hour % (2 * period)] += offsets[hour];
      rows[hour % (2 * period)] += counts[hour];
    }
    double[] weights = Vectors.of(period, hour -> Math.min(rows[hour], rows[period + hour]));
    double[][] halves = new double[2][];
    for (int half = 0; half < 2; half++) {
      int first = half * period;
      double[] means = Vectors.of(period,
          hour -> weights[hour] > 0 ? folded[first + hour] / rows[first + hour] : 0);
      double mean = Vectors.dot(weights, means) / Math.max(1, Vectors.sum(weights));
      halves[half] = Vectors.of(period, hour -> weights[hour] > 0 ? means[hour] - mean : 0);
    }
    double[] means = Vectors.of(period, hour -> (halves[0][hour] + halves[1][hour]) / 2);
    double reliability =
        Vectors.dot(weights, Vectors.of(period, hour -> halves[0][hour] * halves[1][hour]))
        / (Vectors.dot(weights, Vectors.of(period, hour -> means[hour] * means[hour])) + 1e-9);
    return Vectors.of(period, i -> reliability > LEAST_RELIABILITY ? means[i] * reliability : 0);
  }
}
