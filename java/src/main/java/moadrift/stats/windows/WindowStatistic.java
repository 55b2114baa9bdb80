package moadrift.stats.windows;

import java.io.Serializable;
import moadrift.stats.LatestRows;

/** Measures how far a sliding window is from the reference that it was fitted on. */
public abstract class WindowStatistic implements Serializable {
  private static final long serialVersionUID = 1L;

  /** What {@link #rowsSinceChange} gives for a method that never renews its reference. */
  public static final int SAME_REFERENCE = -1;

  protected final int window;

  protected WindowStatistic(int window) {
    this.window = window;
  }

  /** Measures the window that ends the rows, of which the last {@code fresh} are new. */
  public abstract double follow(LatestRows rows, int fresh);

  /**
   * Measures one window of a fitted table, which follows the reference in {@code rows}. A statistic
   * that remembers more than its latest window must leave that memory as it is.
   */
  public double replay(LatestRows rows) {
    return follow(rows, window);
  }

  public Scale scale() {
    return Scale.LINEAR;
  }

  /** Names the features behind the alarm at the last of the rows, strongest first. */
  public int[] moved(LatestRows rows, double threshold) {
    return new int[0];
  }

  public int window() {
    return window;
  }

  public int rowsToFirstTest() {
    return window;
  }

  /** Counts the rows up to an alarm that start the new reference. */
  public int rowsSinceChange() {
    return window;
  }
}
