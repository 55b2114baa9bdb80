package moa.classifiers.core.driftdetection;

import java.util.List;
import moadrift.plugin.ParamOption;
import moadrift.stats.histograms.AndersonDarling;
import moadrift.stats.space.KMeans;
import moadrift.stats.space.Pca;
import moadrift.stats.space.Scaler;
import moadrift.stats.windows.AdditiveStatistic;
import moadrift.stats.windows.Comparison;
import moadrift.stats.windows.FixedThreshold;
import moadrift.stats.windows.HistogramDistance;
import moadrift.stats.windows.Scale;
import moadrift.stats.windows.SlidingSummary;
import moadrift.stats.windows.Summary;

/** Clustered statistical test drift detection (Wan and Wang, J. of Internet Technology 2021). */
public class CSDDM extends AbstractAdditiveDetector {
  private static final long serialVersionUID = 1L;
  private static final int BINS = 20;

  public ParamOption clusters = ParamOption.whole("clusters", 'k', 3, 1, 100,
      "Clusters in the reference.");
  public ParamOption components = ParamOption.real("components", 'c', 0.3, 0.001, 1,
      "Principal components, as a share of the features.").reconstructed(preset, 0.1);
  public ParamOption threshold = ruleOption("threshold", 1e6,
      "a fixed threshold on the standardised statistic").reconstructed(preset, 1.961);

  public CSDDM() {
    referenceSize.reconstructed(preset, 250);
    window.reconstructed(preset, 250);
    stride.paper(preset, 1);
  }

  @Override
  public String getPurposeString() {
    return "Tests each principal component within each of the reference's clusters, by Anderson-"
        + "Darling.";
  }

  @Override
  protected List<ParamOption> ruleOptions() {
    return List.of(threshold);
  }

  @Override
  protected AdditiveStatistic fitStatistic(double[][] rows) {
    int kept = (int) Math.ceil(components.value() * rows[0].length);
    return new ClusteredAndersonDarling(rows, kept, clusters.intValue(), setting.seed());
  }

  @Override
  protected Comparison<?> published(double[][] reference) {
    SlidingSummary statistic = inSample(reference, this::fitStatistic);
    return new Comparison<>(statistic, new FixedThreshold(threshold.value()));
  }

  /** The largest Anderson-Darling statistic of a principal component within a cluster. */
  private static final class ClusteredAndersonDarling extends HistogramDistance {
    private static final long serialVersionUID = 1L;

    private final Pca pca;
    private final KMeans means;
    private final Scaler ranges;

    ClusteredAndersonDarling(double[][] rows, int components, int clusters, int seed) {
      super(clusters * BINS);
      pca = new Pca(rows, components, 1);
      double[][] coordinates = pca.coordinates(rows);
      means = new KMeans(coordinates, clusters, seed);
      ranges = new Scaler(coordinates);
    }

    @Override
    protected Scale scale() {
      return new Scale(AndersonDarling.LEAST, 2);
    }

    @Override
    protected double[][] encode(double[][] rows) {
      double[][] coordinates = pca.coordinates(rows);
      double[][] codes = equalBins(ranges.apply(coordinates), BINS);
      for (int row = 0; row < codes.length; row++) {
        int cluster = means.nearest(coordinates[row]);
        for (int i = 0; i < codes[row].length; i++) {
          codes[row][i] += BINS * cluster;
        }
      }
      return codes;
    }

    @Override
    protected double distance(Summary past, Summary recent, int component) {
      return AndersonDarling.largest(past.counts(component), recent.counts(component), BINS);
    }
  }
}
