package moa.classifiers.core.driftdetection;

import java.util.Arrays;
import moadrift.core.Verdict;
import moadrift.plugin.ParamOption;
import moadrift.stats.Rows;
import moadrift.stats.space.Exact;
import moadrift.stats.space.KMeans;
import moadrift.stats.space.Pca;
import moadrift.stats.tallies.Tally;
import org.apache.commons.math3.special.Gamma;

/** The semi-parametric log-likelihood criterion (Kuncheva, IEEE TKDE 2013). */
public class SPLL extends AbstractTallyTest {
  private static final long serialVersionUID = 1L;

  /** Added to every variance, so that a direction in which the reference is constant counts too. */
  private static final double RIDGE = 1.0 / 512;

  public ParamOption clusters = ParamOption.whole("clusters", 'k', 3, 1, 100,
      "Clusters in the reference.");
  public ParamOption alpha =
      ruleOption("alpha", "the level of either tail of the chi-square", 0.5, 0.05);

  private double[][] axes;
  private double[][] centres;
  private double[][] centresAlong;

  public SPLL() {
    super(new Sizes(250, 250, 1));
  }

  @Override
  public String getPurposeString() {
    return "The rows' mean squared Mahalanobis distance from the nearest of the reference's "
        + "clusters.";
  }

  @Override
  protected boolean isPublished() {
    return alpha.value() > 0;
  }

  @Override
  protected int fitCodes(double[][] rows) {
    KMeans means = new KMeans(rows, clusters.intValue(), setting.seed());
    centres = means.centres();
    Pca within = new Pca(Rows.map(rows, row -> Exact.minus(row, centres[means.nearest(row)])),
        rows[0].length, 1);
    // The inverse of the pooled covariance is I / RIDGE, less the outer product of these.
    axes = Exact.transposed(within.axes(), rows[0].length);
    for (double[] line : axes) {
      Arrays.setAll(line,
          i -> Exact.onGrid(line[i] * Math.sqrt(1 / RIDGE - 1 / (within.variances()[i] + RIDGE))));
    }
    centresAlong = along(centres);
    return 0;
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

  @Override
  protected Verdict published(Tally latest) {
    double spll = Math.max(0, latest.mean(0));
    double chance = Math.min(Gamma.regularizedGammaP(axes.length / 2.0, spll / 2),
        Gamma.regularizedGammaQ(axes.length / 2.0, spll / 2));
    return new Verdict(-Math.log10(Math.max(AbstractBatchTest.LEAST_CHANCE, chance)),
        -Math.log10(alpha.value()));
  }

  private double[][] along(double[][] rows) {
    return Rows.map(Exact.times(rows, axes, axes[0].length), Exact::onGrid);
  }
}
