package moadrift.core;

import java.io.Serializable;

/**
 * A detection and its evidence.
 *
 * @param features those that moved, strongest first; empty where the method cannot tell
 */
public record Alarm(long row, double statistic, double threshold, int[] features)
    implements Serializable {

  public Alarm(long row, double statistic, double threshold) {
    this(row, statistic, threshold, new int[0]);
  }

  /** The same alarm, counted from an origin that lies {@code rows} earlier. */
  public Alarm after(long rows) {
    return new Alarm(row + rows, statistic, threshold, features);
  }
}
