package moadrift.stats.series;

import java.io.Serializable;
import java.util.Arrays;

/** The mean and deviation of the values so far, by Welford's method. */
public final class Running implements Serializable {
  private static final long serialVersionUID = 1L;

  private long count;
  private double mean;
  private double squares;

  public static Running of(double[] values) {
    Running running = new Running();
    Arrays.stream(values).forEach(running::add);
    return running;
  }

  public void add(double value) {
    double offset = value - mean;
    mean += offset / ++count;
    squares += offset * (value - mean);
  }

  public long count() {
    return count;
  }

  public double mean() {
    return mean;
  }

  public double deviation() {
    return Math.sqrt(squares / Math.max(1, count));
  }
}
