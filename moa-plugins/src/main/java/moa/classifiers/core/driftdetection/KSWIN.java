package moa.classifiers.core.driftdetection;

import java.util.Arrays;
import java.util.List;
import moadrift.core.Block;
import moadrift.core.Features;
import moadrift.core.InputException;
import moadrift.core.Verdict;
import moadrift.plugin.ParamOption;
import moadrift.stats.LatestRows;
import moadrift.stats.Order;
import moadrift.stats.Rng;
import moadrift.stats.Rows;
import moadrift.stats.features.Dependence;
import moadrift.stats.features.EqualSamplesKs;
import moadrift.stats.windows.Comparison;
import moadrift.stats.windows.ThresholdRule;
import moadrift.stats.windows.WindowStatistic;

/** Kolmogorov-Smirnov windowing (Raab, Heusinger and Schleif, Neurocomputing 2020). */
public class KSWIN extends AbstractWindowDetector {
  private static final long serialVersionUID = 1L;
  private static final double LEAST_PUBLISHED_DISTANCE = 0.1;

  public ParamOption alpha = ruleOption("alpha", 0.5,
      "the level of each test, shared among the features").paper(preset, 0.005);

  public KSWIN() {
    super(300, 200, 100);
    referenceSize.paper(preset, 70);
    window.paper(preset, 30);
    stride.paper(preset, 1);
  }

  @Override
  public String getPurposeString() {
    return "A Kolmogorov-Smirnov test of each feature's latest values against a sample of earlier "
        + "ones.";
  }

  @Override
  protected List<ParamOption> ruleOptions() {
    return List.of(alpha);
  }

  @Override
  protected void checkParameters() {
    super.checkParameters();
    if (referenceSize.intValue() < window.intValue()) {
      throw new InputException("kswin: a sample as large as the window is drawn from the reference:"
          + " expected reference_size to be at least %d, got %d",
          window.intValue(), referenceSize.intValue());
    }
  }

  @Override
  protected Comparison<?> calibrated(double[][] reference) {
    double level = level(window.value() / 2, setting.width());
    return allowing(EqualSamplesKs.largestUsualGap(window.intValue(), level), reference);
  }

  @Override
  protected Comparison<?> published(double[][] reference) {
    int gap = EqualSamplesKs.largestUsualGap(window.intValue(), alpha.value() / setting.width());
    return allowing(Math.max(gap, (int) (LEAST_PUBLISHED_DISTANCE * window.value())), reference);
  }

  private Comparison<?> allowing(int gap, double[][] reference) {
    int size = window.intValue();
    // However strong the autocorrelation, two samples that do not overlap are an alarm.
    double most = Math.max(gap + 0.5, size - 0.5);
    Block rows = Block.of(reference);
    double[] inflations = Dependence.inflations(rows, Features.of(rows), dependence.is("allow"));
    double[] critical = Arrays.stream(inflations).map(Dependence::ofIndicators)
        .map(inflation -> Math.min((gap + 0.5) * Math.sqrt(inflation), most)).toArray();
    Rng samples = new Rng(rng.below(Integer.MAX_VALUE));
    return new Comparison<>(
        new SampledKs(referenceSize.intValue(), size, critical, samples), new CriticalDistance());
  }

  /** The KS distance from a sample of the older rows, of the feature nearest its critical gap. */
  private static final class SampledKs extends WindowStatistic {
    private static final long serialVersionUID = 1L;

    private final int older;
    private final double[] critical;
    private final Rng rng;
    private transient double[] excess;
    private transient int worst;

    SampledKs(int older, int window, double[] critical, Rng rng) {
      super(window);
      this.older = older;
      this.critical = critical;
      this.rng = rng;
    }

    @Override
    public double follow(LatestRows rows, int fresh) {
      double[] gaps = EqualSamplesKs.gaps(
          Rows.select(rows.latest(older + window), rng.subset(older, window)), rows.latest(window));
      excess = new double[gaps.length];
      worst = 0;
      for (int feature = 0; feature < gaps.length; feature++) {
        excess[feature] = gaps[feature] / critical[feature];
        worst = excess[feature] > excess[worst] ? feature : worst;
      }
      return gaps[worst] / window;
    }

    @Override
    public int[] moved(LatestRows rows, double threshold) {
      return Order.strongestFirst(excess, feature -> excess[feature] > 1).toArray();
    }
  }

  /** Thresholds the distance by the critical gap of the feature that it belongs to. */
  private static final class CriticalDistance implements ThresholdRule<SampledKs> {
    private static final long serialVersionUID = 1L;

    @Override
    public Verdict judge(double value, SampledKs statistic) {
      return new Verdict(value, statistic.critical[statistic.worst] / statistic.window());
    }
  }
}
