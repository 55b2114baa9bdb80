package moa.classifiers.core.driftdetection;

import moadrift.core.Verdict;
import moadrift.plugin.ParamOption;
import moadrift.stats.space.KMeans;
import moadrift.stats.space.Pca;
import moadrift.stats.space.Scaler;
import moadrift.stats.tallies.AndersonDarling;
import moadrift.stats.tallies.Tally;

/** Clustered statistical test drift detection (Wan and Wang, J. of Internet Technology 2021). */
public class CSDDM extends AbstractTallyTest {
  private static final long serialVersionUID = 1L;
  private static final int BINS = 20;

  public ParamOption clusters = ParamOption.whole("clusters", 'k', 3, 1, 100,
      "Clusters in the reference.");
  public ParamOption components = ParamOption.real("components", 'c', 0.3, 0.001, 1,
      "Principal components, as a share of the features.").paper(preset, 0.1);
  public ParamOption threshold =
      ruleOption("threshold", "a fixed limit on the standardised statistic", 1e6, 1.961);

  private Pca pca;
  private KMeans means;
  private Scaler ranges;

  public CSDDM() {
    super(new Sizes(250, 250, 1));
  }

  @Override
  public String getPurposeString() {
    return "Anderson-Darling tests of each principal component, within each of the reference's "
        + "clusters.";
  }

  @Override
  protected boolean isPublished() {
    return threshold.value() > 0;
  }

  @Override
  protected int fitCodes(double[][] rows) {
    pca = new Pca(rows, (int) Math.ceil(components.value() * rows[0].length), 1);
    double[][] coordinates = pca.coordinates(rows);
    means = new KMeans(coordinates, clusters.intValue(), setting.seed());
    ranges = new Scaler(coordinates);
    return clusters.intValue() * BINS;
  }

  @Override
  protected double[][] encode(double[][] rows) {
    double[][] coordinates = pca.coordinates(rows);
    double[][] codes = Tally.equalBins(ranges.apply(coordinates), BINS);
    for (int row = 0; row < codes.length; row++) {
      int cluster = means.nearest(coordinates[row]);
      for (int i = 0; i < codes[row].length; i++) {
        codes[row][i] += BINS * cluster;
      }
    }
    return codes;
  }

  @Override
  protected double distance(Tally earlier, Tally latest, int component) {
    return AndersonDarling.largest(earlier.counts(component), latest.counts(component), BINS);
  }

  @Override
  protected Verdict published(Tally latest) {
    return new Verdict(statistic(past, latest), threshold.value());
  }
}
