package moadrift.core;

import java.io.Serializable;
import java.util.List;

/**
 * A detection and its evidence.
 *
 * @param features those that moved, strongest first; empty where the method cannot tell
 * @param start the estimated first row of the change; null where the method cannot tell
 */
public record Alarm(
    long row, double statistic, double threshold, int[] features, Long start, List<Change> changes)
    implements Serializable {

  public Alarm {
    changes = changes == null ? List.of() : List.copyOf(changes);
  }

  public Alarm(long row, double statistic, double threshold, int[] features) {
    this(row, statistic, threshold, features, null, List.of());
  }

  public Alarm(long row, double statistic, double threshold) {
    this(row, statistic, threshold, new int[0]);
  }

  /** The same alarm, counted from an origin that lies {@code rows} earlier. */
  public Alarm after(long rows) {
    Long shifted = start == null ? null : start + rows;
    return new Alarm(row + rows, statistic, threshold, features, shifted, changes);
  }
}
