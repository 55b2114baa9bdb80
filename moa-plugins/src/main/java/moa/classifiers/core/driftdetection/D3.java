package moa.classifiers.core.driftdetection;

import java.util.Arrays;
import java.util.List;
import moadrift.core.Verdict;
import moadrift.plugin.ParamOption;
import moadrift.stats.Calibration;
import moadrift.stats.LatestRows;
import moadrift.stats.Rng;
import moadrift.stats.space.Logistic;
import moadrift.stats.space.Scaler;
import moadrift.stats.windows.Comparison;
import moadrift.stats.windows.FixedThreshold;
import moadrift.stats.windows.ThresholdRule;
import moadrift.stats.windows.WindowStatistic;

/** The discriminative drift detector (Gözüaçık, Büyükçakır, Bonab and Can, CIKM 2019). */
public class D3 extends AbstractWindowDetector {
  private static final long serialVersionUID = 1L;

  /** However strong the autocorrelation, samples that can be told apart this well differ. */
  private static final double HIGHEST_THRESHOLD = 0.98;

  public ParamOption threshold = ruleOption("threshold", 1,
      "the AUC of both folds together above which it alarms").paper(preset, 0.7);

  public D3() {
    super(300, 200, 100);
    referenceSize.paper(preset, 100);
    window.paper(preset, 10);
    stride.paper(preset, 10);
  }

  @Override
  public String getPurposeString() {
    return "How well a logistic regression tells the latest rows from those just before them.";
  }

  @Override
  protected List<ParamOption> ruleOptions() {
    return List.of(threshold);
  }

  @Override
  protected Comparison<?> calibrated(double[][] reference) {
    BetterFoldAuc auc = new BetterFoldAuc(reference, setting.nominal(), window.intValue(),
        stride.intValue(), rng, dependence.is("allow"));
    double z = Calibration.zQuantile(level(window.value(), 2));
    return new Comparison<>(auc, new MannWhitneyThreshold(z));
  }

  @Override
  protected Comparison<?> published(double[][] reference) {
    PooledAuc auc =
        new PooledAuc(reference, setting.nominal(), window.intValue(), stride.intValue(), rng);
    return new Comparison<>(auc, new FixedThreshold(threshold.value()));
  }

  /**
   * The paper's statistic: the AUC of telling the window from the rows before it, on two folds. The
   * scaling is renewed once all the rows that it was fitted on have left.
   */
  private static class PooledAuc extends WindowStatistic {
    private static final long serialVersionUID = 1L;

    final int old;
    private final boolean[] nominal;
    private final int stride;
    private final Rng rng;
    private Scaler scaler;
    private transient LatestRows scaled;
    private int age;

    PooledAuc(double[][] reference, boolean[] nominal, int window, int stride, Rng rng) {
      super(window);
      old = reference.length;
      this.nominal = nominal;
      this.stride = stride;
      this.rng = rng;
      scaler = new Scaler(reference, nominal);
    }

    void renew(double[][] reference) {
      scaler = new Scaler(reference, nominal);
      scaled = null;
      age = 0;
    }

    @Override
    public double follow(LatestRows rows, int fresh) {
      int size = old + window;
      if (age >= size) {
        renew(Arrays.copyOf(rows.latest(size), old));
      }
      int unscaled = scaled == null ? size : fresh;
      scaled = scaled == null ? new LatestRows(size) : scaled;
      for (double[] row : rows.latest(unscaled)) {
        scaled.add(scaler.apply(row));
      }
      age += stride;
      return auc(Logistic.crossValidatedAucs(
          Arrays.copyOf(scaled.latest(size), old), scaled.latest(window), rng));
    }

    double auc(Logistic.Aucs aucs) {
      return aucs.pooled();
    }
  }

  /** The better fold's AUC: a Mann-Whitney statistic, as its model has not seen its rows. */
  private static final class BetterFoldAuc extends PooledAuc {
    private static final long serialVersionUID = 1L;

    private final boolean allow;
    private double inflation;

    BetterFoldAuc(
        double[][] reference, boolean[] nominal, int window, int stride, Rng rng, boolean allow) {
      super(reference, nominal, window, stride, rng);
      this.allow = allow;
      renew(reference);
    }

    @Override
    void renew(double[][] reference) {
      super.renew(reference);
      inflation = Arrays.stream(inflations(reference, allow)).average().orElseThrow();
    }

    @Override
    double auc(Logistic.Aucs aucs) {
      return Math.max(aucs.first(), aucs.second());
    }
  }

  /** Thresholds a fold's AUC by the normal approximation to its distribution. */
  private static final class MannWhitneyThreshold implements ThresholdRule<BetterFoldAuc> {
    private static final long serialVersionUID = 1L;

    private final double z;

    MannWhitneyThreshold(double z) {
      this.z = z;
    }

    @Override
    public Verdict judge(double value, BetterFoldAuc statistic) {
      double old = statistic.old / 2;
      double recent = statistic.window() / 2;
      double variance = statistic.inflation * (old + recent + 1) / (12 * old * recent);
      return new Verdict(value, Math.min(HIGHEST_THRESHOLD, 0.5 + z * Math.sqrt(variance)));
    }
  }
}
