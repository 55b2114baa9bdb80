package moadrift.plugin;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import moa.evaluation.preview.LearningCurve;
import moadrift.core.Alarm;

/** An evaluation's running totals, in the columns that MOA's result table and plot expect. */
public final class DriftCurve extends LearningCurve {
  private static final long serialVersionUID = 1L;
  private static final int FINEST_SPACING = 100;
  private static final int MAX_AUTOMATIC_POINTS = 2000;

  private final boolean automatic;
  private final transient List<Long> alarmRows = new ArrayList<>();
  private long spacing;
  private long[] alarms = new long[0];
  private int detections;

  /**
   * With a spacing of 0, the points start more than {@code above} rows apart and thin out as the
   * stream grows.
   */
  public DriftCurve(Class<?> task, int spacing, int above) {
    super("learning evaluation instances", task);
    this.automatic = spacing == 0;
    this.spacing = automatic ? (above / FINEST_SPACING + 1L) * FINEST_SPACING : spacing;
  }

  /** Adds a point if one is due after so many rows. */
  public void afterRow(long rows, Supplier<Map<String, Double>> metrics) {
    if (rows % spacing != 0) {
      return;
    }
    addPoint(rows, metrics.get());
    if (automatic && numEntries() > MAX_AUTOMATIC_POINTS) {
      spacing *= 2;
      measurementValues.removeIf(point -> point[0] % spacing != 0);
    }
  }

  /** Takes a step's alarms, and fills them in at the points that were added during it. */
  public void afterStep(List<Alarm> found) {
    found.forEach(alarm -> alarmRows.add(alarm.row()));
    int column = measurementNames.indexOf("detections");
    for (double[] point : measurementValues) {
      if (Double.isNaN(point[column])) {
        while (detections < alarmRows.size() && alarmRows.get(detections) < point[0]) {
          detections++;
        }
        point[column] = detections;
        point[column + 1] = detections == 0 ? Double.NaN : alarmRows.get(detections - 1);
      }
    }
  }

  /** Ends the curve with the totals of the whole run. */
  public void finish(long rows, Map<String, Double> metrics) {
    measurementValues.removeIf(point -> point[0] == rows);
    addPoint(rows, metrics);
    afterStep(List.of());
    alarms = alarmRows.stream().mapToLong(row -> row).toArray();
  }

  /** Every alarm's row, once the curve is finished. */
  public long[] alarms() {
    return alarms;
  }

  private void addPoint(long rows, Map<String, Double> metrics) {
    Map<String, Double> point = new LinkedHashMap<>();
    point.put(getOrderingMeasurementName(), (double) rows);
    point.put("evaluation time (seconds)", metrics.get("r_sum"));
    point.put("model cost (RAM-Hours)", Double.NaN);
    if (metrics.containsKey("mae")) {
      point.put("mean absolute error", metrics.get("mae"));
    } else {
      point.put("classifications correct (percent)", 100 * metrics.get("accuracy"));
    }
    point.put("detections", Double.NaN);
    point.put("last_alarm", Double.NaN);
    point.put("refits", metrics.get("refits"));
    point.putAll(metrics);
    point.put("classified instances", metrics.get("scored"));
    point.put("Kappa Statistic (percent)", 100 * metrics.getOrDefault("kappa", Double.NaN));
    point.put("Kappa Temporal Statistic (percent)",
        100 * metrics.getOrDefault("kappa_temporal", Double.NaN));
    point.put("model serialized size (bytes)", Double.NaN);
    measurementNames = new ArrayList<>(point.keySet());
    measurementValues.add(point.values().stream().mapToDouble(Double::doubleValue).toArray());
  }
}
