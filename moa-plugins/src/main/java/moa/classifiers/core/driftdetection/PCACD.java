package moa.classifiers.core.driftdetection;

import moadrift.core.Verdict;
import moadrift.plugin.ParamOption;
import moadrift.stats.series.Running;
import moadrift.stats.space.Pca;
import moadrift.stats.space.Scaler;
import moadrift.stats.tallies.Tally;

/** PCA-based change detection (Qahtan, Alharbi, Wang and Zhang, KDD 2015). */
public class PCACD extends AbstractTallyTest {
  private static final long serialVersionUID = 1L;
  private static final double TOLERATED_RISE = 0.01;

  public ParamOption variance = ParamOption.real("variance", 'v', 0.99, 0.01, 1,
      "The share of the variance that the components keep.");
  public ParamOption threshold =
      ruleOption("threshold", "the Page-Hinkley sum above which it alarms", 1e6, 10);

  private Pca pca;
  private Scaler ranges;
  private Running areas;
  private double rise;

  public PCACD() {
    super(new Sizes(1000, 1000, 50));
  }

  @Override
  public String getPurposeString() {
    return "The area by which histograms differ, on the principal component where that is largest.";
  }

  @Override
  protected boolean isPublished() {
    return threshold.value() > 0;
  }

  @Override
  protected int fitCodes(double[][] rows) {
    pca = new Pca(rows, rows[0].length, variance.value());
    ranges = new Scaler(pca.coordinates(rows));
    areas = new Running();
    rise = 0;
    return (int) Math.sqrt(window.value());
  }

  @Override
  protected double[][] encode(double[][] rows) {
    return Tally.equalBins(ranges.apply(pca.coordinates(rows)), cells);
  }

  @Override
  protected double distance(Tally earlier, Tally latest, int component) {
    double[] p = earlier.counts(component);
    double[] q = latest.counts(component);
    double common = 0;
    for (int bin = 0; bin < cells; bin++) {
      common += Math.min(p[bin] / earlier.rows(), q[bin] / latest.rows());
    }
    return 1 - common;
  }

  @Override
  protected Verdict published(Tally latest) {
    double area = statistic(past, latest);
    areas.add(area);
    rise = Math.max(0, rise + area - areas.mean() - TOLERATED_RISE);
    return new Verdict(rise, threshold.value());
  }
}
