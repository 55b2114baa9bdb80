package moa.classifiers.core.driftdetection;

import java.util.Arrays;
import java.util.stream.IntStream;
import moadrift.core.InputException;
import moadrift.core.Verdict;
import moadrift.plugin.ParamOption;
import moadrift.stats.Order;
import moadrift.stats.Rng;
import moadrift.stats.Rows;
import moadrift.stats.features.Dependence;
import moadrift.stats.features.EqualSamplesKs;

/** Kolmogorov-Smirnov windowing (Raab, Heusinger and Schleif, Neurocomputing 2020). */
public class KSWIN extends AbstractWindowTest {
  private static final long serialVersionUID = 1L;
  private static final double LEAST_PUBLISHED_DISTANCE = 0.1;

  public ParamOption dependence = dependenceOption(preset);
  public ParamOption alpha =
      ruleOption("alpha", "the level of each test, shared among the features", 0.5, 0.005);

  private double[] limits;
  private double[] gaps;
  private Rng samples;

  public KSWIN() {
    super(new Sizes(300, 200, 100), new Sizes(70, 30, 1));
  }

  @Override
  public String getPurposeString() {
    return "A Kolmogorov-Smirnov test of each feature's latest values against a sample of earlier "
        + "ones.";
  }

  @Override
  protected boolean isPublished() {
    return alpha.value() > 0;
  }

  @Override
  protected void checkParameters() {
    if (referenceSize.intValue() < window.intValue()) {
      throw new InputException("kswin: a sample as large as the window is drawn from the reference:"
          + " expected reference_size to be at least %d, got %d",
          window.intValue(), referenceSize.intValue());
    }
  }

  @Override
  protected void takeReference(double[][] reference) {
    int size = window.intValue();
    double level =
        isPublished() ? alpha.value() / setting.width() : level(size / 2.0, setting.width());
    double gap = 0.5 + Math.max(EqualSamplesKs.largestUsualGap(size, level),
        isPublished() ? (int) (LEAST_PUBLISHED_DISTANCE * size) : 0);
    // However long the memory, two samples that do not overlap exceed the limit.
    limits = Arrays.stream(inflations(dependence, reference)).map(Dependence::ofIndicators)
        .map(memory -> Math.min(gap * Math.sqrt(memory), Math.max(gap, size - 0.5))).toArray();
    samples = new Rng(rng.below(Integer.MAX_VALUE));
  }

  @Override
  protected Verdict judge(double[][] newRows) {
    int size = window.intValue();
    int older = referenceSize.intValue();
    gaps = EqualSamplesKs.gaps(
        Rows.select(latest(older + size), samples.subset(older, size)), latest(size));
    int worst = 0;
    for (int feature = 1; feature < gaps.length; feature++) {
      worst = excess(feature) > excess(worst) ? feature : worst;
    }
    return new Verdict(gaps[worst] / size, limits[worst] / size);
  }

  @Override
  protected int[] moved(double limit) {
    double[] excess = IntStream.range(0, gaps.length).mapToDouble(this::excess).toArray();
    return Order.strongestFirst(excess, feature -> excess[feature] > 1).toArray();
  }

  private double excess(int feature) {
    return gaps[feature] / limits[feature];
  }
}
