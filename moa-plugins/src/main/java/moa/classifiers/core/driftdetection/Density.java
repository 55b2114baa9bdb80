package moa.classifiers.core.driftdetection;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import moadrift.core.Limits;
import moadrift.core.Setting;
import moadrift.plugin.ParamOption;
import moadrift.stats.Calibration;
import moadrift.stats.space.Exact;
import moadrift.stats.space.KernelDensity;
import moadrift.stats.space.Pca;
import moadrift.stats.windows.AdditiveStatistic;
import moadrift.stats.windows.Comparison;
import moadrift.stats.windows.FixedThreshold;
import moadrift.stats.windows.MeanScore;
import moadrift.stats.windows.SlidingSummary;
import moadrift.stats.windows.Summary;
import org.apache.commons.math3.stat.StatUtils;
import org.apache.commons.math3.stat.descriptive.rank.Percentile;

/** The density test (Song, Wu, Jermaine and Ranka, KDD 2007). */
public class Density extends AbstractAdditiveDetector {
  private static final long serialVersionUID = 1L;
  private static final int RESAMPLES = 100;

  /** Of the grid on which the level is split between the test and the bound on its variance. */
  private static final int STEPS = 4;

  public ParamOption components = ParamOption.whole("components", 'k', 8, 1, 50,
      "The most principal components that are kept.");
  public ParamOption alpha = ruleOption("alpha", 0.4,
      "the level of the one-sided test").reconstructed(preset, 0.08);

  public Density() {
    stride.reconstructed(preset, 200);
  }

  @Override
  public String getPurposeString() {
    return "Watches the mean log-likelihood of the window under a kernel density of the reference.";
  }

  @Override
  protected List<ParamOption> ruleOptions() {
    return List.of(alpha);
  }

  @Override
  public void start(Setting newSetting) {
    int size = referenceSize.intValue();
    Limits.checkKept(size + WINDOWS_OF_HISTORY * window.intValue() + stride.intValue(), size);
    super.start(newSetting);
  }

  @Override
  protected AdditiveStatistic fitStatistic(double[][] rows) {
    return new LogDensity(rows, components.intValue());
  }

  @Override
  protected Comparison<?> published(double[][] reference) {
    SlidingSummary shortfall =
        heldOut(reference, rows -> new Shortfall(rows, components.intValue()), 0);
    double[][] scores = shortfall.pastCodes();
    Percentile variances = new Percentile().withEstimationType(Percentile.EstimationType.R_7);
    variances.setData(Calibration.draws(RESAMPLES, () -> StatUtils.variance(Arrays.stream(
        rng.resample(scores.length, scores.length)).mapToDouble(i -> scores[i][0]).toArray())));
    double rows = window.value() * (1 + window.value() / scores.length);
    double limit = IntStream.range(1, STEPS).mapToDouble(step -> alpha.value() * step / STEPS)
        .map(level -> Calibration.zQuantile(level)
            * Math.sqrt(rows * variances.evaluate(100 * (1 - alpha.value() + level))))
        .min().orElseThrow();
    return new Comparison<>(shortfall, new FixedThreshold(limit + Calibration.MARGIN));
  }

  /** Scores a row by the log of a kernel density of the reference's principal components. */
  private static class LogDensity extends MeanScore {
    private static final long serialVersionUID = 1L;

    private final Pca pca;
    private final KernelDensity density;

    LogDensity(double[][] rows, int components) {
      pca = new Pca(rows, components, 1);
      density = new KernelDensity(pca.coordinates(rows));
    }

    @Override
    protected double[][] encode(double[][] rows) {
      return Arrays.stream(density.logDensities(pca.coordinates(rows)))
          .mapToObj(score -> new double[] {Exact.onGrid(score)}).toArray(double[][]::new);
    }
  }

  /** The paper's -δ: how far the window's log-likelihood is below that of as many past rows. */
  private static final class Shortfall extends LogDensity {
    private static final long serialVersionUID = 1L;

    Shortfall(double[][] rows, int components) {
      super(rows, components);
    }

    @Override
    protected double distance(Summary past, Summary recent, int column) {
      return recent.rows() * (past.mean() - recent.mean());
    }
  }
}
