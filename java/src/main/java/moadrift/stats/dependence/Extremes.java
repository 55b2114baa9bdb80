package moadrift.stats.dependence;

import java.io.Serializable;
import java.util.Arrays;
import moadrift.core.Block;

/** Notices a feature that has left its past range or is stuck, which no autocorrelation excuses. */
final class Extremes implements Serializable {
  private static final long serialVersionUID = 1L;

  /** A feature is stuck when it repeats one value this many times longer than it ever did. */
  private static final int STUCK_RATIO = 4;

  /** Each is a maximum, so the lowest value is kept negated. */
  private static final int LOWEST = 0;
  private static final int HIGHEST = 1;
  private static final int LONGEST_RUN = 2;

  /** New extremes wait for one to two windows before they count as known. */
  private static final int KNOWN = 0;
  private static final int WAITING = 1;
  private static final int NEWEST = 2;

  private final int window;
  private final double[][][] maxima;
  private final double[] last;
  private final double[] run;

  /** A CUSUM of the rows outside the known range, less those inside. */
  private final double[] outside;
  private long rows;

  Extremes(int width, int window) {
    this.window = window;
    maxima = new double[3][3][width];
    Arrays.stream(maxima).forEach(Extremes::clear);
    last = new double[width];
    Arrays.fill(last, Double.NaN);
    run = new double[width];
    outside = new double[width];
  }

  /** Runs are those of the values, and ranges those of the same rows with binned codes. */
  void add(Block values, Block binned, boolean learning) {
    double[][] known = maxima[KNOWN];
    double[][] newest = maxima[NEWEST];
    for (int row = 0; row < values.size(); row++) {
      for (int i = 0; i < last.length; i++) {
        double value = values.value(row, i);
        boolean repeats = value == last[i] || Double.isNaN(value) && Double.isNaN(last[i]);
        run[i] = repeats ? run[i] + 1 : 1;
        last[i] = value;
        raise(newest[LONGEST_RUN], i, run[i]);
        double place = binned.value(row, i);
        if (Double.isFinite(place)) {
          if (-place > known[LOWEST][i] || place > known[HIGHEST][i]) {
            outside[i] = Math.min(window, outside[i] + 1);
          } else if (outside[i] > 0) {
            outside[i]--;
          }
          raise(newest[LOWEST], i, -place);
          raise(newest[HIGHEST], i, place);
        }
      }
      if (++rows % window == 0) {
        if (learning) {
          merge(WAITING, KNOWN);
        }
        clear(maxima[WAITING]);
        merge(NEWEST, WAITING);
        clear(newest);
      }
    }
  }

  /** Whether the feature has been out of range, or stuck, for half a window. */
  boolean unprecedented(int feature) {
    boolean stuck = run[feature] > STUCK_RATIO * maxima[KNOWN][LONGEST_RUN][feature];
    return Math.max(outside[feature], stuck ? run[feature] : 0) >= window / 2.0;
  }

  /** Makes everything so far known, including the runs that are still going on. */
  void accept() {
    merge(WAITING, KNOWN);
    merge(NEWEST, KNOWN);
    Arrays.fill(run, Double.NEGATIVE_INFINITY);
    Arrays.fill(outside, 0);
  }

  private void merge(int from, int into) {
    for (int kind = LOWEST; kind <= LONGEST_RUN; kind++) {
      for (int i = 0; i < last.length; i++) {
        raise(maxima[into][kind], i, maxima[from][kind][i]);
      }
    }
  }

  private static void raise(double[] highest, int feature, double value) {
    if (value > highest[feature]) {
      highest[feature] = value;
    }
  }

  private static void clear(double[][] stage) {
    Arrays.stream(stage).forEach(kind -> Arrays.fill(kind, Double.NEGATIVE_INFINITY));
  }
}
