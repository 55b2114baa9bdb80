package moadrift.plugin;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import moa.tasks.RegressionMainTask;
import moadrift.core.Alarm;

/**
 * Samples an evaluation's running totals, and lays them out as MOA's table and plot expect.
 *
 * <p>The plot scrolls beyond 250 lines, and takes the first one's row as the spacing of all. The
 * Concept Drift tab reads columns by position: 1 time, 2 RAM-hours, 6 the curve, and 9 memory.
 */
public final class CurveRecorder {
  private static final int MOST_LINES = 250;
  private static final int MOST_SAMPLES = 8 * MOST_LINES;
  private static final int FINEST_SPACING = 1;
  private static final int LEAST_WINDOW = 200;
  private static final int TIME = 1;
  private static final int RAM_HOURS = 2;
  private static final int TOTAL = 3;
  private static final int DETECTIONS = 4;
  private static final int LAST_ALARM = 5;
  private static final int WINDOWED = 6;
  private static final int SCORED = 7;
  private static final int SIZE = 9;
  private static final double GIGABYTE_HOUR = (1L << 30) * 3600.0;

  private final Class<?> task;
  private final boolean automatic;
  private final long origin;
  private final List<double[]> samples = new ArrayList<>();
  private final List<Long> alarms = new ArrayList<>();
  private List<String> names = List.of();
  private long spacing;
  private int detections;
  private double ramHours;
  private double seconds;

  /**
   * With a spacing of 0, the lines fill MOA's plot, however long the stream. Their first column
   * counts rows from {@code origin}.
   */
  public CurveRecorder(Class<?> task, int spacing, long origin) {
    this.task = task;
    this.automatic = spacing == 0;
    this.spacing = automatic ? FINEST_SPACING : spacing;
    this.origin = origin;
  }

  /** Takes a sample if one is due after so many rows. */
  public void afterRow(long rows, Supplier<Map<String, Double>> metrics) {
    if ((rows - origin) % spacing != 0) {
      return;
    }
    sample(rows, metrics.get());
    if (automatic && samples.size() > MOST_SAMPLES) {
      spacing *= 2;
      samples.removeIf(sample -> sample[0] % spacing != 0);
    }
  }

  /** Fills in a step's alarms and final size, in the samples that were taken during it. */
  public void afterStep(List<Alarm> found, double bytes) {
    found.forEach(alarm -> alarms.add(alarm.row()));
    int first = samples.size();
    while (first > 0 && Double.isNaN(samples.get(first - 1)[DETECTIONS])) {
      first--;
    }
    for (double[] sample : samples.subList(first, samples.size())) {
      while (detections < alarms.size() && alarms.get(detections) < sample[0] + origin) {
        detections++;
      }
      ramHours += bytes * (sample[TIME] - seconds) / GIGABYTE_HOUR;
      seconds = sample[TIME];
      sample[DETECTIONS] = detections;
      sample[LAST_ALARM] = detections == 0 ? Double.NaN : alarms.get(detections - 1);
      sample[SIZE] = bytes;
      sample[RAM_HOURS] = ramHours;
    }
  }

  /** Ends with the totals of the whole run. */
  public void finish(long rows, Map<String, Double> metrics, double bytes) {
    samples.removeIf(sample -> sample[0] == rows - origin);
    sample(rows, metrics);
    afterStep(List.of(), bytes);
  }

  /** The result so far. Its last line is the latest sample. */
  public DriftCurve curve() {
    List<double[]> lines = new ArrayList<>();
    double end = samples.isEmpty() ? 0 : samples.get(samples.size() - 1)[0];
    double step = spacing * (automatic ? Math.ceil(end / spacing / MOST_LINES) : 1);
    for (double row = step; automatic && end > 0 && row < samples.get(0)[0]; row += step) {
      lines.add(inTraining(row));
    }
    int back = -1;
    for (double[] sample : samples) {
      while (samples.get(back + 1)[0] <= sample[0] - Math.max(LEAST_WINDOW, step)) {
        back++;
      }
      if (sample[0] % step == 0 || sample[0] == end) {
        lines.add(windowed(sample, back < 0 ? new double[sample.length] : samples.get(back)));
      }
    }
    long[] rows = alarms.stream().mapToLong(row -> row).toArray();
    // MOA's table renews its headings only when the task's class changes.
    Class<?> headed = names.contains("mae") ? RegressionMainTask.class : task;
    return new DriftCurve(headed, new ArrayList<>(names), lines, rows, origin);
  }

  private double[] inTraining(double row) {
    double[] line = new double[names.size()];
    Arrays.fill(line, Double.NaN);
    line[0] = row;
    line[DETECTIONS] = 0;
    return line;
  }

  private static double[] windowed(double[] now, double[] before) {
    double[] line = now.clone();
    double earlier = before[SCORED] > 0 ? before[TOTAL] * before[SCORED] : 0;
    double scored = now[SCORED] - before[SCORED];
    line[WINDOWED] = scored > 0 ? (now[TOTAL] * now[SCORED] - earlier) / scored : Double.NaN;
    return line;
  }

  private void sample(long rows, Map<String, Double> metrics) {
    boolean regresses = metrics.containsKey("mae");
    String score = regresses ? "mean absolute error" : "classifications correct (percent)";
    Map<String, Double> sample = new LinkedHashMap<>();
    sample.put(DriftCurve.INSTANCES, (double) rows - origin);
    sample.put("evaluation time (seconds)", metrics.get("r_sum"));
    sample.put("model cost (RAM-Hours)", Double.NaN);
    sample.put(score, regresses ? metrics.get("mae") : 100 * metrics.get("accuracy"));
    sample.put("detections", Double.NaN);
    sample.put("last_alarm", Double.NaN);
    // The moving average. The Classification tab plots it by this name.
    sample.put("[avg] " + score, Double.NaN);
    sample.put("classified instances", metrics.get("scored"));
    sample.put("refits", metrics.get("refits"));
    sample.put("model serialized size (bytes)", Double.NaN);
    sample.putAll(metrics);
    sample.put("Kappa Statistic (percent)", 100 * metrics.getOrDefault("kappa", Double.NaN));
    sample.put("Kappa Temporal Statistic (percent)",
        100 * metrics.getOrDefault("kappa_temporal", Double.NaN));
    // The Experimenter's summary rounds a last value to a whole number.
    sample.put("labels requested (percent)", 100 * metrics.get("req_labels"));
    sample.put("detection time (ms)", 1000 * metrics.get("r_dd"));
    names = List.copyOf(sample.keySet());
    samples.add(sample.values().stream().mapToDouble(Double::doubleValue).toArray());
  }
}
