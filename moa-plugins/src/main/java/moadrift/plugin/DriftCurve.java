package moadrift.plugin;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.Map;
import moa.evaluation.preview.LearningCurve;
import moa.tasks.EvaluateUnsupervisedDrift;
import moadrift.core.Alarm;
import moadrift.loop.Evaluation;
import moadrift.loop.Loop;

/** An evaluation's running totals, in the columns that MOA's result table and plot expect. */
public final class DriftCurve extends LearningCurve {
  private static final long serialVersionUID = 1L;
  private static final int FINEST_SPACING = 100;
  private static final int MAX_AUTOMATIC_POINTS = 2000;

  private final boolean automatic;
  private long spacing;
  private long[] alarms = new long[0];
  private int detections;

  /**
   * With a spacing of 0, the points start more than {@code above} rows apart and thin out as the
   * stream grows.
   */
  public DriftCurve(int spacing, int above) {
    super("learning evaluation instances", EvaluateUnsupervisedDrift.class);
    this.automatic = spacing == 0;
    this.spacing = automatic ? (above / FINEST_SPACING + 1L) * FINEST_SPACING : spacing;
  }

  public void afterRow(Evaluation evaluation) {
    if (evaluation.loop().rows() % spacing != 0) {
      return;
    }
    addPoint(evaluation);
    if (automatic && numEntries() > MAX_AUTOMATIC_POINTS) {
      spacing *= 2;
      measurementValues.removeIf(point -> point[0] % spacing != 0);
    }
  }

  /** Ends the curve with the totals of the whole run. */
  public void finish(Evaluation evaluation) {
    measurementValues.removeIf(point -> point[0] == evaluation.loop().rows());
    addPoint(evaluation);
    alarms = evaluation.loop().alarms().stream().mapToLong(Alarm::row).toArray();
  }

  /** Every alarm's row, once the curve is finished. */
  public long[] alarms() {
    return alarms;
  }

  private void addPoint(Evaluation evaluation) {
    Loop loop = evaluation.loop();
    // A detector scans ahead of the scoring, so later alarms may be known already.
    while (detections < loop.alarms().size() && loop.alarms().get(detections).row() < loop.rows()) {
      detections++;
    }
    Map<String, Double> figures = evaluation.figures();
    Map<String, Double> point = new LinkedHashMap<>();
    point.put(getOrderingMeasurementName(), (double) loop.rows());
    point.put("evaluation time (seconds)", figures.get("r_sum"));
    point.put("model cost (RAM-Hours)", Double.NaN);
    point.put("classifications correct (percent)", 100 * figures.get("accuracy"));
    point.put("detections", (double) detections);
    point.put("last_alarm", detections == 0 ? Double.NaN : loop.alarms().get(detections - 1).row());
    point.put("refits", (double) loop.refits());
    point.putAll(figures);
    point.put("classified instances", (double) loop.score().scored());
    point.put("Kappa Statistic (percent)", 100 * figures.get("kappa"));
    point.put("Kappa Temporal Statistic (percent)", 100 * loop.score().temporalKappa());
    point.put("model serialized size (bytes)", Double.NaN);
    measurementNames = new ArrayList<>(point.keySet());
    measurementValues.add(point.values().stream().mapToDouble(Double::doubleValue).toArray());
  }
}
