package moadrift.stats.windows;

import moadrift.core.Block;
import moadrift.core.Verdict;
import moadrift.stats.Calibration;
import moadrift.stats.Rng;
import moadrift.stats.Rows;

/**
 * Thresholds an additive statistic by a bootstrap of the past rows. A window that passes the
 * threshold must also pass a permutation test against those rows, since they may not have shown a
 * rare value yet.
 */
public final class BootstrapThreshold implements ThresholdRule<SlidingSummary> {
  private static final long serialVersionUID = 1L;

  private final double alpha;
  private final Rng rng;
  private double threshold;

  public BootstrapThreshold(SlidingSummary statistic, double alpha, Rng rng) {
    this.alpha = alpha;
    this.rng = rng;
    threshold = bootstrapped(statistic);
  }

  @Override
  public Verdict judge(double value, SlidingSummary statistic) {
    if (value > threshold) {
      threshold = Math.max(threshold, permuted(statistic));
    }
    Verdict verdict = new Verdict(value, threshold);
    if (!verdict.alarms() && statistic.doublePast()) {
      threshold = bootstrapped(statistic);
    }
    return verdict;
  }

  @Override
  public void takeTable(Block rows, SlidingSummary statistic) {
    statistic.fillPast(rows);
    threshold = bootstrapped(statistic);
  }

  private double bootstrapped(SlidingSummary statistic) {
    AdditiveStatistic measure = statistic.measure;
    double[][] codes = statistic.pastCodes;
    int count = Calibration.resampleSize(codes.length, statistic.window());
    double scale = (double) statistic.window() / count;
    double[] draws = Calibration.draws(Calibration.ROUNDS, () -> {
      int[] picks = rng.resample(codes.length, count);
      Summary drawn = measure.summary(Rows.select(codes, picks));
      return measure.between(statistic.past, drawn.times(scale));
    });
    return measure.quantile(draws, alpha);
  }

  private double permuted(SlidingSummary statistic) {
    AdditiveStatistic measure = statistic.measure;
    double[][] pool = Rows.join(statistic.pastCodes, statistic.windowCodes());
    Summary total = statistic.past.plus(1, statistic.recent);
    double[] draws = Calibration.draws(Calibration.ROUNDS, () -> {
      int[] picks = rng.subset(pool.length, statistic.window());
      Summary drawn = measure.summary(Rows.select(pool, picks));
      return measure.between(total.plus(-1, drawn), drawn);
    });
    return measure.quantile(draws, measure.guardAlpha(alpha));
  }
}
