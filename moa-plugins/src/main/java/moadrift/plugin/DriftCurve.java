package moadrift.plugin;

import java.util.ArrayList;
import java.util.List;
import moa.evaluation.preview.LearningCurve;
import moa.streams.clustering.ClusterEvent;

/** The lines of an evaluation's result, with its alarms. */
public final class DriftCurve extends LearningCurve {
  private static final long serialVersionUID = 1L;

  /** The first column. */
  static final String INSTANCES = "learning evaluation instances";

  private final long[] alarms;
  private final long origin;

  DriftCurve(Class<?> task, List<String> names, List<double[]> lines, long[] alarms, long origin) {
    super(INSTANCES, task);
    this.measurementNames = names;
    this.measurementValues = lines;
    this.alarms = alarms;
    this.origin = origin;
  }

  /** Every alarm's row. */
  public long[] alarms() {
    return alarms;
  }

  /** The alarms as marks for MOA's plot, with at most one for each line. */
  public ArrayList<ClusterEvent> events() {
    ArrayList<ClusterEvent> events = new ArrayList<>();
    long free = 0;
    for (long row : alarms) {
      if (row >= free && numEntries() > 0) {
        events.add(new ClusterEvent(this, row - origin, "Alarm", "the stream's row " + row));
        free = row + (long) getMeasurement(0, 0);
      }
    }
    return events;
  }
}
