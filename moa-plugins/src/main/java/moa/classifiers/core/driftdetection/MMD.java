package moa.classifiers.core.driftdetection;

import java.util.List;
import java.util.function.ToDoubleFunction;
import moadrift.core.Limits;
import moadrift.core.Setting;
import moadrift.core.Verdict;
import moadrift.plugin.ParamOption;
import moadrift.stats.Calibration;
import moadrift.stats.LatestRows;
import moadrift.stats.Rng;
import moadrift.stats.Rows;
import moadrift.stats.space.Scaler;
import moadrift.stats.space.SlidingMmd;
import moadrift.stats.windows.Comparison;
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
    return "The squared maximum mean discrepancy between reference and window, by a Gaussian "
        + "kernel.";
  }

  @Override
  protected List<ParamOption> ruleOptions() {
    return List.of();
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
    return new Comparison<>(
        statistic, new KernelBootstrap(statistic, alpha, inflations(reference), rng));
  }

  /** Its published rule is the calibrated one. */
  @Override
  protected Comparison<?> published(double[][] reference) {
    return calibrated(reference);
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
      mmd = new SlidingMmd(scaler.apply(reference), window);
    }

    @Override
    public double follow(LatestRows rows, int fresh) {
      latest = rows;
      mmd.slide(scaler.apply(rows.latest(fresh)));
      return mmd.statistic();
    }

    /** Gives the scaled rows of the reference, then those of the window. */
    double[][] pooled() {
      return Rows.join(mmd.reference(), scaler.apply(latest.latest(window)));
    }
  }

  /**
   * Thresholds the MMD by a block bootstrap of the reference. A window that passes the threshold
   * must also pass that of both samples pooled, since the reference may not have shown a rare value
   * yet.
   */
  private static final class KernelBootstrap implements ThresholdRule<Discrepancy> {
    private static final long serialVersionUID = 1L;

    private final double alpha;
    private final Rng rng;
    private double threshold;

    KernelBootstrap(Discrepancy statistic, double alpha, double[] inflations, Rng rng) {
      this.alpha = alpha;
      this.rng = rng;
      threshold = resampled(statistic, statistic.mmd.reference(), inflations, alpha);
    }

    @Override
    public Verdict judge(double value, Discrepancy statistic) {
      if (value > threshold) {
        double guard = resampled(
            statistic, statistic.pooled(), new double[] {1}, Calibration.guardAlpha(alpha));
        threshold = Math.max(threshold, guard);
      }
      return new Verdict(value, threshold);
    }

    private double resampled(
        Discrepancy statistic, double[][] pool, double[] inflations, double level) {
      Calibration.BlockBootstrap sample = Calibration.BlockBootstrap.of(
          statistic.mmd.reference().length, statistic.window(), inflations);
      ToDoubleFunction<int[]> ofPicks = statistic.mmd.ofPicks(pool);
      double[] draws = Calibration.draws(Calibration.ROUNDS,
          () -> ofPicks.applyAsDouble(rng.runs(pool.length, sample.rows(), sample.block())));
      double quantile = Calibration.gammaQuantile(draws, Calibration.zQuantile(level), true);
      return Calibration.reachable(quantile, draws, sample.block());
    }
  }
}
