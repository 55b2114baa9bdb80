package moa.classifiers.core.driftdetection;

import java.util.List;
import java.util.stream.IntStream;
import moadrift.core.Verdict;
import moadrift.plugin.ParamOption;
import moadrift.stats.Calibration;
import moadrift.stats.series.Running;
import moadrift.stats.windows.AdditiveStatistic;
import moadrift.stats.windows.Comparison;
import moadrift.stats.windows.HistogramDistance;
import moadrift.stats.windows.SlidingSummary;
import moadrift.stats.windows.Summary;
import moadrift.stats.windows.ThresholdRule;

/** Hellinger distance drift detection (Ditzler and Polikar, CIDUE 2011). */
public class HDDDM extends AbstractAdditiveDetector {
  private static final long serialVersionUID = 1L;

  public ParamOption gamma = ruleOption("gamma", 100,
      "the deviations by which a step in the distance must stand out").paper(preset, 1);

  public HDDDM() {
    referenceSize.reconstructed(preset, 250);
    window.reconstructed(preset, 250);
    stride.reconstructed(preset, 250);
  }

  @Override
  public String getPurposeString() {
    return "Watches the Hellinger distance between histograms, averaged over the features.";
  }

  @Override
  protected List<ParamOption> ruleOptions() {
    return List.of(gamma);
  }

  @Override
  protected AdditiveStatistic fitStatistic(double[][] rows) {
    return new Hellinger((int) Math.sqrt(window.value()));
  }

  @Override
  protected Comparison<?> published(double[][] reference) {
    SlidingSummary distance = inSample(reference, this::fitStatistic);
    return new Comparison<>(distance, new AdaptiveThreshold(gamma.value()));
  }

  /** The paper's δ: the Hellinger distance between two histograms, averaged over the features. */
  private static final class Hellinger extends HistogramDistance {
    private static final long serialVersionUID = 1L;

    Hellinger(int bins) {
      super(bins);
    }

    @Override
    protected double[][] encode(double[][] rows) {
      return equalBins(rows, bins);
    }

    @Override
    protected double distance(Summary past, Summary recent, int column) {
      double[] p = past.counts(column);
      double[] q = recent.counts(column);
      double total = 0;
      for (int bin = 0; bin < bins; bin++) {
        double gap = Math.sqrt(q[bin] / recent.rows()) - Math.sqrt(p[bin] / past.rows());
        total += gap * gap;
      }
      return Math.sqrt(total);
    }

    @Override
    public double between(Summary past, Summary recent) {
      return IntStream.range(0, recent.width())
          .mapToDouble(column -> distance(past, recent, column)).sum() / recent.width();
    }

    @Override
    protected boolean namesFeatures() {
      return true;
    }
  }

  /**
   * The paper's rule: the step ε = |δ(t) - δ(t - 1)| against β = mean + gamma · deviation. Those
   * are of the earlier steps. Each batch then joins the reference.
   */
  private static final class AdaptiveThreshold implements ThresholdRule<SlidingSummary> {
    private static final long serialVersionUID = 1L;

    private final double gamma;
    private final Running steps = new Running();
    private double lastDistance = Double.NaN;

    AdaptiveThreshold(double gamma) {
      this.gamma = gamma;
    }

    @Override
    public Verdict judge(double value, SlidingSummary statistic) {
      double step = Math.abs(value - lastDistance);
      lastDistance = value;
      double beta = steps.mean() + gamma * steps.deviation();
      Verdict verdict = new Verdict(
          step, steps.count() >= 2 ? beta + Calibration.MARGIN : Double.POSITIVE_INFINITY);
      if (!verdict.alarms()) {
        statistic.absorbWindow();
      }
      if (!Double.isNaN(step)) {
        steps.add(step);
      }
      return verdict;
    }
  }
}
