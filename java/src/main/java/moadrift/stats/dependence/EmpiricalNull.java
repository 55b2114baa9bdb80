package moadrift.stats.dependence;

import java.io.Serializable;
import java.util.Arrays;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import moadrift.core.Block;
import moadrift.stats.Categories;
import moadrift.stats.Rows;
import moadrift.stats.Sampling;

/**
 * The factors by which thresholds for independent rows must rise on this stream.
 *
 * <p>A <i>ratio</i> is a test's statistic over its threshold for independent rows, on a scale that
 * grows in proportion to a shift. The null distribution is that of each window's peak ratio. It
 * raises a threshold only for rows that are autocorrelated beyond doubt, and not while a feature is
 * out of its past range or stuck.
 */
public final class EmpiricalNull implements Serializable {
  private static final long serialVersionUID = 1L;

  /** It learns only for so many windows, or it would take a slow drift for normal. */
  private static final long FIRST_WINDOWS = 40;
  private static final long WINDOWS_AFTER_ALARM = 10;
  private static final int FEWEST_PEAKS = 4;
  private static final int MOST_PEAKS = 64;
  private static final int REPLAYS_PER_PEAK = 4;

  /** One peak in this many may be a real change, and is set aside. */
  private static final int PEAKS_PER_CHANGE = 8;
  private static final double MARGIN = 0.63;

  /** A short window is still compared with a reference that lies this many rows back, or more. */
  private static final int LEAST_SPAN = 500;

  private final int window;
  private final int width;
  private final boolean perFeature;
  private final Categories categories;
  private final Autocorrelation autocorrelation;
  private final Extremes extremes;

  /** Above 1 for the tests whose rows are known not to be independent. */
  private final double[] inflation;
  private final double[] learnt;

  /** How many peaks each test had with a raised threshold. Alarms cut off the others. */
  private final long[] uncensored;
  private double[][] peaks = new double[0][];
  private double[] peak;
  private boolean replayed;
  private long rows;
  private long peakStart;
  private long learnUntil;

  /**
   * The reference holds the rows so far. There is one test of all features together or, {@code
   * perFeature}, a test of each feature's values and then one of each feature's missing share.
   */
  public EmpiricalNull(Block reference, boolean[] nominal, int window, boolean perFeature) {
    this.window = window;
    this.perFeature = perFeature;
    width = reference.width();
    categories = new Categories(reference, nominal, Categories.MOST_BINS);
    autocorrelation = new Autocorrelation(width, Math.max(window, LEAST_SPAN));
    extremes = new Extremes(width, window);
    peak = new double[perFeature ? 2 * width : 1];
    learnt = peak.clone();
    inflation = peak.clone();
    Arrays.fill(inflation, 1);
    uncensored = new long[peak.length];
    peakStart = reference.size();
    learnUntil = Math.max(reference.size(), FIRST_WINDOWS * window);
    for (int start = 0; start < reference.size(); start += 100 * window) {
      add(reference.skip(start).head(100 * window));
    }
    extremes.accept();
  }

  /** Learns from windows across a whole reference. {@code ratios} tests one window's rows. */
  public void replay(Block reference, Function<Block, double[]> ratios) {
    int count = Math.min(MOST_PEAKS, reference.size() / window);
    if (count <= FEWEST_PEAKS) {
      return;
    }
    int[] starts = Sampling.spreadEvenly(count * REPLAYS_PER_PEAK, reference.size() - window + 1);
    double[][] found = new double[count][peak.length];
    for (int i = 0; i < starts.length; i++) {
      raise(found[i / REPLAYS_PER_PEAK],
          ratios.apply(reference.slice(starts[i], starts[i] + window)));
    }
    keep(found);
    Arrays.fill(uncensored, count);
    replayed = true;
    // A cycle too slow to show as autocorrelation makes the reference itself raise alarms.
    for (int test = 0; test < peak.length; test++) {
      if (4 * peaksOf(test, count).filter(ratio -> ratio > 1).count() > count) {
        inflation[test] = Math.max(inflation[test], learnt[test]);
      }
    }
  }

  /** Whether all factors stay 1 until the next alarm, so that no other call is needed. */
  public boolean isIdle() {
    return rows >= learnUntil && IntStream.range(0, peak.length).noneMatch(this::dependent);
  }

  public boolean dependent(int test) {
    return inflation[test] > 1;
  }

  /** Takes the stream's next rows. */
  public void add(Block block) {
    Block first = block.head((int) Math.min(block.size(), learnUntil - rows));
    if (first.size() > 0) {
      Block binned = categories.of(first);
      autocorrelation.add(binned);
      extremes.add(first, binned, true);
      rows += first.size();
      double[][] scores = autocorrelation.inflation;
      for (int i = 0; i < width; i++) {
        int test = perFeature ? i : 0;
        for (double[] score : scores) {
          inflation[test] = Math.max(inflation[test], score[i]);
        }
        if (perFeature) {
          inflation[width + i] = Math.max(inflation[width + i], scores[Autocorrelation.MISSING][i]);
        }
      }
    }
    if (first.size() < block.size() && !isIdle()) {
      Block rest = block.skip(first.size());
      extremes.add(rest, categories.of(rest), false);
    }
  }

  /** Each test's factor at the latest row. A ratio above it is an alarm. */
  public double[] factors() {
    double[] factors = new double[peak.length];
    Arrays.setAll(factors, test -> !dependent(test) || exempt(test) ? 1
        : Math.max(1, uncensored[test] > FEWEST_PEAKS ? learnt[test] : inflation[test]));
    return factors;
  }

  /** Takes the ratios of the tests at the latest row, after they were judged. */
  public void record(double... ratios) {
    if (rows >= learnUntil) {
      return;
    }
    raise(peak, ratios);
    if (rows - peakStart >= window) {
      int dropped = peaks.length == MOST_PEAKS ? 1 : 0;
      double[][] kept = Arrays.copyOfRange(peaks, dropped, peaks.length + 1);
      kept[kept.length - 1] = peak;
      keep(kept);
      Arrays.setAll(uncensored, test -> uncensored[test] + (dependent(test) ? 1 : 0));
      peak = new double[peak.length];
      peakStart = rows;
    }
  }

  /** Goes on learning for a while. Nothing is forgotten. */
  public void noteAlarm() {
    learnUntil = Math.max(learnUntil, rows + WINDOWS_AFTER_ALARM * window);
    extremes.accept();
    if (replayed) {
      // The new reference is one stretch of rows, which strays as far as a window does.
      keep(Rows.map(peaks, old -> Arrays.stream(old).map(x -> Math.sqrt(2) * x).toArray()));
      replayed = false;
    }
  }

  private boolean exempt(int test) {
    return perFeature ? extremes.unprecedented(test % width)
        : IntStream.range(0, width).anyMatch(extremes::unprecedented);
  }

  private void keep(double[][] kept) {
    peaks = kept;
    if (peaks.length > FEWEST_PEAKS) {
      // The latest peak may be the start of a change that has yet to raise its alarm.
      int count = peaks.length - 1;
      // The margin grows as the largest of many normal values does, and with fewer peaks.
      double margin = MARGIN * Math.sqrt(Math.log(1000.0 * peak.length)) * (1 + 1.0 / count);
      int high = count - 1 - count / PEAKS_PER_CHANGE;
      Arrays.setAll(learnt, test -> peaksOf(test, count).sorted().toArray()[high] * margin);
    }
  }

  private DoubleStream peaksOf(int test, int count) {
    return Arrays.stream(peaks, 0, count).mapToDouble(ofWindow -> ofWindow[test]);
  }

  private static void raise(double[] highest, double[] ratios) {
    Arrays.setAll(highest, test -> Math.max(highest[test], ratios[test]));
  }
}
