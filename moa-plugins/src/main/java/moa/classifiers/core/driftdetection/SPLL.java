package moa.classifiers.core.driftdetection;

import java.util.Arrays;
import java.util.List;
import moadrift.plugin.ParamOption;
import moadrift.stats.Rows;
import moadrift.stats.space.Exact;
import moadrift.stats.space.KMeans;
import moadrift.stats.space.Pca;
import moadrift.stats.windows.AdditiveStatistic;
import moadrift.stats.windows.Comparison;
import moadrift.stats.windows.FixedThreshold;
import moadrift.stats.windows.MeanScore;
import moadrift.stats.windows.SlidingSummary;
import moadrift.stats.windows.Summary;
import org.apache.commons.math3.special.Gamma;

/** The semi-parametric log-likelihood criterion (Kuncheva, IEEE TKDE 2013). */
public class SPLL extends AbstractAdditiveDetector {
  private static final long serialVersionUID = 1L;

  /** Added to every variance, so that a direction in which the reference is constant counts too. */
  private static final double RIDGE = 1.0 / 512;
  private static final double LEAST_P_VALUE = 1e-300;

  public ParamOption clusters = ParamOption.whole("clusters", 'k', 3, 1, 100,
      "Clusters in the reference.");
  public ParamOption alpha = ruleOption("alpha", 0.5,
      "the level of either tail of the chi-square").paper(preset, 0.05);

  public SPLL() {
    referenceSize.reconstructed(preset, 250);
    window.reconstructed(preset, 250);
    stride.paper(preset, 1);
  }

  @Override
  public String getPurposeString() {
    return "Watches the mean squared Mahalanobis distance from the nearest of the reference's "
        + "clusters.";
  }

  @Override
  protected List<ParamOption> ruleOptions() {
    return List.of(alpha);
  }

  @Override
  protected AdditiveStatistic fitStatistic(double[][] rows) {
    return new Mahalanobis(rows, clusters.intValue(), setting.seed());
  }

  @Override
  protected Comparison<?> published(double[][] reference) {
    SlidingSummary tail =
        inSample(reference, rows -> new ChiSquareTail(rows, clusters.intValue(), setting.seed()));
    return new Comparison<>(tail, new FixedThreshold(-Math.log10(alpha.value())));
  }

  /** Scores a row by its squared Mahalanobis distance from the nearest cluster. */
  private static class Mahalanobis extends MeanScore {
    private static final long serialVersionUID = 1L;

    final double[][] axes;
    private final double[][] centres;
    private final double[][] centresAlong;

    Mahalanobis(double[][] rows, int clusters, int seed) {
      KMeans means = new KMeans(rows, clusters, seed);
      centres = means.centres();
      Pca within = new Pca(Rows.map(rows, row -> Exact.minus(row, centres[means.nearest(row)])),
          rows[0].length, 1);
      // The inverse of the pooled covariance is I / RIDGE, less the outer product of these.
      double[] lengths = Arrays.stream(within.variances())
          .map(variance -> Math.sqrt(1 / RIDGE - 1 / (variance + RIDGE))).toArray();
      axes = Exact.transposed(within.axes(), rows[0].length);
      for (double[] line : axes) {
        Arrays.setAll(line, i -> Exact.onGrid(line[i] * lengths[i]));
      }
      centresAlong = along(centres);
    }

    @Override
    protected double[][] encode(double[][] rows) {
      return Rows.zip(rows, along(rows), this::fromNearest);
    }

    private double[] fromNearest(double[] row, double[] along) {
      double least = Double.POSITIVE_INFINITY;
      for (int cluster = 0; cluster < centres.length; cluster++) {
        least = Math.min(least, Exact.squaredDistance(row, centres[cluster]) / RIDGE
            - Exact.squaredDistance(along, centresAlong[cluster]));
      }
      return new double[] {Exact.onGrid(least)};
    }

    private double[][] along(double[][] rows) {
      return Rows.map(Exact.times(rows, axes, axes[0].length), Exact::onGrid);
    }
  }

  /** The paper's statistic: -log10 of the smaller tail of χ² at the window's mean score. */
  private static final class ChiSquareTail extends Mahalanobis {
    private static final long serialVersionUID = 1L;

    ChiSquareTail(double[][] rows, int clusters, int seed) {
      super(rows, clusters, seed);
    }

    @Override
    protected double distance(Summary past, Summary recent, int column) {
      double spll = Math.max(0, recent.mean());
      double tail = Math.min(Gamma.regularizedGammaP(axes.length / 2.0, spll / 2),
          Gamma.regularizedGammaQ(axes.length / 2.0, spll / 2));
      return -Math.log10(Math.max(LEAST_P_VALUE, tail));
    }
  }
}
