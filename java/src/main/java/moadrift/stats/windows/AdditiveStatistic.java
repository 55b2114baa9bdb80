package moadrift.stats.windows;

import java.io.Serializable;
import moadrift.stats.Calibration;

/** Encodes each scaled row once, and measures how far apart two summaries of codes are. */
public abstract class AdditiveStatistic implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Gives each row's bin indices, or its score. It may overwrite the rows. */
  protected abstract double[][] encode(double[][] rows);

  protected abstract double distance(Summary past, Summary recent, int column);

  /** Gives the statistic of two summaries. */
  public double between(Summary past, Summary recent) {
    double largest = Double.NEGATIVE_INFINITY;
    for (int column = 0; column < recent.width(); column++) {
      largest = Math.max(largest, distance(past, recent, column));
    }
    return largest;
  }

  protected Scale scale() {
    return Scale.LINEAR;
  }

  /** Says whether the columns of codes are the scaled features. */
  protected boolean namesFeatures() {
    return false;
  }

  /** Is told the past's summary, and that of a window which is exactly like the past. */
  protected void centre(Summary past, Summary unchanged) {}

  public Summary summary(double[][] codes) {
    Summary summary = empty(codes[0].length);
    for (double[] code : codes) {
      add(summary, code, 1);
    }
    return summary;
  }

  abstract Summary empty(int width);

  abstract void add(Summary summary, double[] code, double weight);

  /** Estimates, from resampled statistics, the value that has this upper tail. */
  double quantile(double[] draws, double alpha) {
    return Calibration.gammaQuantile(draws, Calibration.zQuantile(alpha), true);
  }

  /** Gives the level of the permutation test that confirms an alarm. */
  double guardAlpha(double alpha) {
    // The bootstrap understates the noise of sparse bins, so the guard is the real test.
    return alpha;
  }
}
