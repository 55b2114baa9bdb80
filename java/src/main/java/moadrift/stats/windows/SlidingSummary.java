package moadrift.stats.windows;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import moadrift.core.Block;
import moadrift.stats.LatestRows;
import moadrift.stats.Rows;
import moadrift.stats.Sampling;
import moadrift.stats.space.Scaler;

/** An additive statistic of each window. The scaled past may grow to {@code history} rows. */
public class SlidingSummary extends WindowStatistic {
  private static final long serialVersionUID = 1L;

  final AdditiveStatistic measure;
  double[][] pastCodes;
  Summary past;
  Summary recent;
  private final Scaler scaler;
  private final int history;
  private final LatestRows windowCodes;
  private final List<double[]> leftWindow = new ArrayList<>();

  public SlidingSummary(
      Scaler scaler, AdditiveStatistic measure, double[][] pastRows, int window, int history) {
    super(window);
    this.scaler = scaler;
    this.measure = measure;
    this.history = history;
    compareWith(measure.encode(pastRows));
    recent = measure.empty(past.width());
    windowCodes = new LatestRows(window);
  }

  @Override
  public double follow(LatestRows rows, int fresh) {
    boolean slides = fresh < window;
    for (double[] code : encode(rows.latest(fresh))) {
      double[] left = windowCodes.add(code);
      if (slides) {
        measure.add(recent, code, 1);
        if (left != null) {
          measure.add(recent, left, -1);
        }
      }
      if (left != null && pastCodes.length < history) {
        leftWindow.add(left);
      }
    }
    if (!slides) {
      recent = measure.summary(windowCodes());
    }
    return measure.between(past, recent);
  }

  @Override
  public double replay(LatestRows rows) {
    return fromPast(encode(rows.latest(window)));
  }

  @Override
  public Scale scale() {
    return measure.scale();
  }

  @Override
  public int[] moved(LatestRows rows, double threshold) {
    if (!measure.namesFeatures()) {
      return new int[0];
    }
    double[] distances = new double[recent.width()];
    Arrays.setAll(distances, column -> measure.distance(past, recent, column));
    double largest = Arrays.stream(distances).max().orElseThrow();
    return scaler.featuresOf(distances, (threshold + largest) / 2);
  }

  /** Gives the statistic of two samples of the past rows. */
  public double betweenPicks(int[] first, int[] second) {
    return measure.between(measure.summary(Rows.select(pastCodes, first)),
        measure.summary(Rows.select(pastCodes, second)));
  }

  public double[][] pastCodes() {
    return pastCodes;
  }

  /** Gives the statistic of some codes, taken as a window. */
  public double fromPast(double[][] codes) {
    return measure.between(past, measure.summary(codes));
  }

  /** Adds the window to the past's summary. */
  public void absorbWindow() {
    past = past.plus(1, recent);
  }

  double[][] windowCodes() {
    return windowCodes.latest(window);
  }

  /** Adds rows from all over a table to the past, as many as it has room for. */
  void fillPast(Block table) {
    int count = Math.min(table.size(), history - pastCodes.length);
    if (count > 0) {
      Block sample = table.select(Sampling.spreadEvenly(count, table.size()));
      compareWith(Rows.join(pastCodes, encode(Rows.of(sample))));
    }
  }

  /** Adds the rows that have left the window to the past, once they are as many. */
  boolean doublePast() {
    if (leftWindow.size() < pastCodes.length) {
      return false;
    }
    compareWith(Rows.join(pastCodes, leftWindow.toArray(double[][]::new)));
    leftWindow.clear();
    return true;
  }

  /** Scales and encodes rows. */
  public final double[][] encode(double[][] rows) {
    return measure.encode(scaler.apply(rows));
  }

  private void compareWith(double[][] codes) {
    pastCodes = codes;
    past = measure.summary(codes);
    measure.centre(past, past.times((double) window / codes.length));
  }
}
