package moadrift.stats.windows;

import java.util.Arrays;
import moadrift.stats.Calibration;

/** The absolute difference between two means of a score, which must be on Exact's grid. */
public abstract class MeanScore extends AdditiveStatistic {
  private static final long serialVersionUID = 1L;

  @Override
  protected double distance(Summary past, Summary recent, int column) {
    return Math.abs(recent.mean() - past.mean());
  }

  @Override
  final Summary empty(int width) {
    return new Summary(1, 1);
  }

  @Override
  final void add(Summary summary, double[] code, double weight) {
    summary.sum(code[0], weight);
  }

  /** It is the square of a difference of means that has a gamma distribution. */
  @Override
  final double quantile(double[] draws, double alpha) {
    double[] squares = Arrays.stream(draws).map(draw -> draw * draw).toArray();
    double z = Calibration.zQuantile(alpha);
    return Math.sqrt(Math.max(0, Calibration.gammaQuantile(squares, z, true)));
  }

  @Override
  final double guardAlpha(double alpha) {
    return Calibration.guardAlpha(alpha);
  }
}
