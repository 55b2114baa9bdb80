package moa.classifiers.core.driftdetection;

import java.util.Arrays;
import java.util.List;
import moadrift.plugin.ParamOption;
import moadrift.stats.Calibration;
import moadrift.stats.LatestRows;
import moadrift.stats.Rng;
import moadrift.stats.Rows;
import moadrift.stats.space.Logistic;
import moadrift.stats.space.Scaler;
import moadrift.stats.windows.Comparison;
import moadrift.stats.windows.FixedThreshold;
import moadrift.stats.windows.Scale;
import moadrift.stats.windows.WindowStatistic;

/** The discriminative drift detector (Gözüaçık, Büyükçakır, Bonab and Can, CIKM 2019). */
public class D3 extends AbstractWindowDetector {
  private static final long serialVersionUID = 1L;

  /** However few their rows, samples that can be told apart this well differ. */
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
    return "Watches how well a logistic regression tells the latest rows from those just before "
        + "them.";
  }

  @Override
  protected List<ParamOption> ruleOptions() {
    return List.of(threshold);
  }

  @Override
  protected Comparison<?> calibrated(double[][] reference) {
    double old = referenceSize.intValue() / 2;
    double recent = window.intValue() / 2;
    double deviation = Math.sqrt((old + recent + 1) / (12 * old * recent));
    double critical = 0.5 + Calibration.zQuantile(level(window.value(), 2)) * deviation;
    BetterFoldAuc auc =
        new BetterFoldAuc(reference, setting.nominal(), window.intValue(), stride.intValue(), rng);
    return new Comparison<>(auc, new FixedThreshold(Math.min(HIGHEST_THRESHOLD, critical)));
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

    private final int old;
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

    @Override
    public double follow(LatestRows rows, int fresh) {
      int size = old + window;
      if (age >= size) {
        scaler = new Scaler(Arrays.copyOf(rows.latest(size), old), nominal);
        scaled = null;
        age = 0;
      }
      if (scaled == null) {
        scaled = scaleAll(rows);
      } else {
        Arrays.stream(scaler.apply(rows.latest(fresh))).forEach(scaled::add);
      }
      age += stride;
      return aucOf(scaled);
    }

    @Override
    public double replay(LatestRows rows) {
      // Unlike a sample of the table, the rows before a window stray too.
      return scale().stretched(aucOf(scaleAll(rows)), Math.sqrt(1 + (double) window / old));
    }

    @Override
    public Scale scale() {
      return new Scale(0.5, 1, 1);
    }

    private LatestRows scaleAll(LatestRows rows) {
      int fitted = Math.max(0, old - age);
      return LatestRows.of(Rows.join(
          scaler.apply(Arrays.copyOf(rows.latest(old + window), fitted), true),
          scaler.apply(rows.latest(old + window - fitted))));
    }

    private double aucOf(LatestRows both) {
      return auc(Logistic.crossValidatedAucs(
          Arrays.copyOf(both.latest(old + window), old), both.latest(window), rng));
    }

    double auc(Logistic.Aucs aucs) {
      return aucs.pooled();
    }
  }

  /** The better fold's AUC: a Mann-Whitney statistic, as its model has not seen its rows. */
  private static final class BetterFoldAuc extends PooledAuc {
    private static final long serialVersionUID = 1L;

    BetterFoldAuc(double[][] reference, boolean[] nominal, int window, int stride, Rng rng) {
      super(reference, nominal, window, stride, rng);
    }

    @Override
    double auc(Logistic.Aucs aucs) {
      return Math.max(aucs.first(), aucs.second());
    }
  }
}
