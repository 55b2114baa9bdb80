package moa.classifiers.core.driftdetection;

import java.util.List;
import moadrift.core.Verdict;
import moadrift.plugin.ParamOption;
import moadrift.stats.series.Running;
import moadrift.stats.space.Pca;
import moadrift.stats.space.Scaler;
import moadrift.stats.windows.AdditiveStatistic;
import moadrift.stats.windows.Comparison;
import moadrift.stats.windows.HistogramDistance;
import moadrift.stats.windows.SlidingSummary;
import moadrift.stats.windows.Summary;
import moadrift.stats.windows.ThresholdRule;
import moadrift.stats.windows.WindowStatistic;

/** PCA-based change detection (Qahtan, Alharbi, Wang and Zhang, KDD 2015). */
public class PCACD extends AbstractAdditiveDetector {
  private static final long serialVersionUID = 1L;
  private static final double TOLERATED_RISE = 0.01;

  public ParamOption variance = ParamOption.real("variance", 'v', 0.99, 0.01, 1,
      "The share of the variance that the components keep.");
  public ParamOption threshold = ruleOption("threshold", 1e6,
      "the Page-Hinkley sum above which it alarms").reconstructed(preset, 10);

  public PCACD() {
    referenceSize.reconstructed(preset, 1000);
    window.reconstructed(preset, 1000);
    stride.reconstructed(preset, 50);
  }

  @Override
  public String getPurposeString() {
    return "Watches the area by which histograms differ, on the principal component where it is "
        + "largest.";
  }

  @Override
  protected List<ParamOption> ruleOptions() {
    return List.of(threshold);
  }

  @Override
  protected AdditiveStatistic fitStatistic(double[][] rows) {
    return new ComponentArea(rows, variance.value(), (int) Math.sqrt(window.value()));
  }

  @Override
  protected Comparison<?> published(double[][] reference) {
    SlidingSummary area = inSample(reference, this::fitStatistic);
    return new Comparison<>(area, new CumulativeRise(threshold.value()));
  }

  /** One less the area that two histograms of a principal component have in common. */
  private static final class ComponentArea extends HistogramDistance {
    private static final long serialVersionUID = 1L;

    private final Pca pca;
    private final Scaler ranges;

    ComponentArea(double[][] rows, double variance, int bins) {
      super(bins);
      pca = new Pca(rows, rows[0].length, variance);
      ranges = new Scaler(pca.coordinates(rows));
    }

    @Override
    protected double[][] encode(double[][] rows) {
      return equalBins(ranges.apply(pca.coordinates(rows)), bins);
    }

    @Override
    protected double distance(Summary past, Summary recent, int component) {
      double[] p = past.counts(component);
      double[] q = recent.counts(component);
      double common = 0;
      for (int bin = 0; bin < bins; bin++) {
        common += Math.min(p[bin] / past.rows(), q[bin] / recent.rows());
      }
      return 1 - common;
    }
  }

  /** The paper's rule: a Page-Hinkley test for a rise in the area. */
  private static final class CumulativeRise implements ThresholdRule<WindowStatistic> {
    private static final long serialVersionUID = 1L;

    private final double threshold;
    private final Running areas = new Running();
    private double rise;

    CumulativeRise(double threshold) {
      this.threshold = threshold;
    }

    @Override
    public Verdict judge(double value, WindowStatistic statistic) {
      areas.add(value);
      rise = Math.max(0, rise + value - areas.mean() - TOLERATED_RISE);
      return new Verdict(rise, threshold);
    }
  }
}
