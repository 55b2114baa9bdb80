package moa.classifiers.core.driftdetection;

import java.util.Arrays;
import java.util.List;
import moadrift.plugin.ParamOption;
import moadrift.stats.Calibration;
import moadrift.stats.Rows;
import moadrift.stats.space.Cholesky;
import moadrift.stats.space.Exact;
import moadrift.stats.space.NuclearNorm;
import moadrift.stats.space.Pca;
import moadrift.stats.space.Scaler;
import moadrift.stats.windows.AdditiveStatistic;
import moadrift.stats.windows.Comparison;
import moadrift.stats.windows.FixedThreshold;
import moadrift.stats.windows.MomentDistance;
import moadrift.stats.windows.SlidingSummary;
import moadrift.stats.windows.Summary;

/** DriftLens (Greco and Cerquitelli, ICDM Workshops 2021). */
public class DriftLens extends AbstractAdditiveDetector {
  private static final long serialVersionUID = 1L;

  /** Added to every variance, so that a singular covariance has a Cholesky factor too. */
  private static final double RIDGE = 1e-9;

  public ParamOption components = ParamOption.whole("components", 'k', 10, 1, 500,
      "The most principal components that are kept.").paper(preset, 150);
  public ParamOption alpha = ruleOption("alpha", 0.4,
      "the share of sampled windows above the threshold").paper(preset, 0.01);
  public ParamOption samples = ParamOption.whole("samples", 'n', 1000, 10, 100_000,
      "The windows that are sampled, under the published rule.");

  public DriftLens() {
    referenceSize.reconstructed(preset, 2000);
    window.paper(preset, 1000);
    stride.paper(preset, 1000);
  }

  @Override
  public String getPurposeString() {
    return "Watches the Fréchet distance between Gaussians fitted to the reference and the window.";
  }

  @Override
  protected List<ParamOption> ruleOptions() {
    return List.of(alpha, samples);
  }

  @Override
  protected AdditiveStatistic fitStatistic(double[][] rows) {
    return new Frechet(rows, components.intValue(), !followsPaper());
  }

  @Override
  protected Comparison<?> published(double[][] reference) {
    Halves halves = Halves.of(reference);
    Scaler scaler = new Scaler(halves.fitting(), setting.nominal());
    double[][] scaled = scaler.apply(halves.fitting(), true);
    int size = window.intValue();
    SlidingSummary distance = new FixedBaseline(scaler, fitStatistic(scaled), scaled, size);
    double[][] codes = distance.encode(halves.held());
    double[] draws = Calibration.draws(samples.intValue(),
        () -> distance.fromPast(Rows.select(codes, rng.resample(codes.length, size))));
    Arrays.sort(draws);
    double limit = draws[(int) ((draws.length - 1) * (1 - alpha.value()))];
    return new Comparison<>(distance, new FixedThreshold(limit + Calibration.MARGIN));
  }

  /**
   * ‖μ - μ'‖ + trace(Σ + Σ' - 2 √(Σ Σ')) of the principal components. The norm is not squared, as
   * in the authors' code. With {@code residual}, a row's distance from the components' subspace is
   * one more component.
   */
  private static final class Frechet extends MomentDistance {
    private static final long serialVersionUID = 1L;

    private final Pca pca;
    private final boolean residual;

    Frechet(double[][] rows, int components, boolean residual) {
      pca = new Pca(rows, components, 1);
      this.residual = residual;
    }

    @Override
    protected double[][] values(double[][] rows) {
      return residual ? pca.coordinates(rows) : pca.projections(rows);
    }

    @Override
    protected double distance(Summary past, Summary recent, int column) {
      double[][] one = Cholesky.of(covariance(past), RIDGE);
      double[][] other = Cholesky.of(covariance(recent), RIDGE);
      int width = one.length;
      // The trace of the root is the sum of this matrix's singular values.
      double spread = -2 * NuclearNorm.of(Exact.times(Exact.transposed(one, width), other, width));
      for (int i = 0; i < width; i++) {
        spread += Exact.dot(one[i], one[i]) + Exact.dot(other[i], other[i]);
      }
      return Math.sqrt(Exact.squaredDistance(meanRow(past), meanRow(recent))) + spread;
    }
  }

  /** Keeps its baseline and its threshold after an alarm. */
  private static final class FixedBaseline extends SlidingSummary {
    private static final long serialVersionUID = 1L;

    FixedBaseline(Scaler scaler, AdditiveStatistic measure, double[][] baseline, int window) {
      super(scaler, measure, baseline, window, 0);
    }

    @Override
    public int rowsSinceChange() {
      return SAME_REFERENCE;
    }
  }
}
