package moa.classifiers.core.driftdetection;

import java.util.function.ToDoubleFunction;
import moadrift.core.Limits;
import moadrift.core.Setting;
import moadrift.core.Verdict;
import moadrift.stats.Calibration;
import moadrift.stats.LatestRows;
import moadrift.stats.Rng;
import moadrift.stats.Rows;
import moadrift.stats.space.Scaler;
import moadrift.stats.space.SlidingMmd;
import moadrift.stats.windows.Comparison;
import moadrift.stats.windows.Scale;
import moadrift.stats.windows.ThresholdRule;
import moadrift.stats.windows.WindowStatistic;

/** Online maximum mean discrepancy (Gretton et al., JMLR 2012; Cobb et al., AISTATS 2022). */
public class MMD extends AbstractWindowDetector {
  private static final long serialVersionUID = 1L;

  public MMD() {
    super(500, 100, 25);
    referenceSize.reconstructed(preset, 1000);
    window.reconstructed(preset, 50);
    stride.paper(preset, 1);
    interval.reconstructed(preset, 5000);
  }

  @Override
  public String getPurposeString() {
    return "Watches the squared maximum mean discrepancy from the reference, by a Gaussian kernel.";
  }

  @Override
  public void start(Setting newSetting) {
    int pool = referenceSize.intValue() + window.intValue();
    Limits.checkKept(pool, pool);
    super.start(newSetting);
  }

  @Override
  protected Comparison<?> calibrated(double[][] reference) {
    Scaler scaler = new Scaler(reference, setting.nominal());
    Discrepancy statistic = new Discrepancy(scaler, reference, window.intValue());
    // Its terms are pairs of rows, which leave the window twice as fast as rows do.
    double alpha = level(window.value() / 2, 1);
    return new Comparison<>(statistic, new KernelBootstrap(statistic, alpha, rng));
  }

  /** The unbiased squared MMD between the scaled reference and window. */
  private static final class Discrepancy extends WindowStatistic {
    private static final long serialVersionUID = 1L;

    private final Scaler scaler;
    private final SlidingMmd mmd;
    private transient LatestRows latest;

    Discrepancy(Scaler scaler, double[][] reference, int window) {
      super(window);
      this.scaler = scaler;
      mmd = new SlidingMmd(scaler.apply(reference, true), window);
    }

    @Override
    public double follow(LatestRows rows, int fresh) {
      latest = rows;
      mmd.slide(scaler.apply(rows.latest(fresh)));
      return mmd.statistic();
    }

    @Override
    public Scale scale() {
      return Scale.SQUARED;
    }

    /** Gives the scaled rows of the reference, then those of the window. */
    double[][] pooled() {
      return Rows.join(mmd.reference(), scaler.apply(latest.latest(window)));
    }
  }

  /**
   * Thresholds the MMD by a bootstrap of the reference. A window that passes the threshold
   * must also pass that of both samples pooled, since the reference may not have shown a rare value
   * yet.
   */
  private static final class KernelBootstrap implements ThresholdRule<Discrepancy> {
    private static final long serialVersionUID = 1L;

    private final double alpha;
    private final Rng rng;
    private double threshold;

    KernelBootstrap(Discrepancy statistic, double alpha, Rng rng) {
      this.alpha = alpha;
      this.rng = rng;
      threshold = resampled(statistic, statistic.mmd.reference(), alpha);
    }

    @Override
    public Verdict judge(double value, Discrepancy statistic) {
      if (value > threshold) {
        double guard = resampled(statistic, statistic.pooled(), Calibration.guardAlpha(alpha));
        threshold = Math.max(threshold, guard);
      }
      return new Verdict(value, threshold);
    }

    private double resampled(Discrepancy statistic, double[][] pool, double level) {
      int count = Calibration.resampleSize(statistic.mmd.reference().length, statistic.window());
      ToDoubleFunction<int[]> ofPicks = statistic.mmd.ofPicks(pool);
      double[] draws = Calibration.draws(
          Calibration.ROUNDS, () -> ofPicks.applyAsDouble(rng.resample(pool.length, count)));
      return Calibration.gammaQuantile(draws, Calibration.zQuantile(level), true);
    }
  }
}
