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

  /** Names the features behind the latest value, strongest first. */
  public int[] moved(double threshold) {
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
