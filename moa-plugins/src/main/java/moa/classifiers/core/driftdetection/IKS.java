package moa.classifiers.core.driftdetection;

import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;
import moadrift.core.Alarm;
import moadrift.core.Block;
import moadrift.core.InputException;
import moadrift.core.Needs;
import moadrift.core.Setting;
import moadrift.plugin.ParamOption;
import moadrift.stats.SlidingKs;

/** Incremental Kolmogorov-Smirnov test (dos Reis, Flach, Matwin and Batista, KDD 2016). */
public class IKS extends AbstractRowChangeDetector {
  private static final long serialVersionUID = 1L;

  /** Once one feature has raised the alarm, the others need only this level to be named. */
  private static final double NAMING_ALPHA = 0.001;

  public ParamOption preset = presetOption();
  public ParamOption window = ParamOption.whole("window", 'w', 200, 5, 1_000_000,
      "Rows in the reference, and in the sliding window.").paper(preset, 100);
  public ParamOption feature = ParamOption.whole("feature", 'f', -1, -1, 1_000_000,
      "The feature to watch, counted from 0; -1 watches all.").paper(preset, 0);
  public ParamOption alpha = ParamOption.real("alpha", 'a', 1e-5, 1e-15, 0.5,
      "Level of each row's test, shared among the watched features.").paper(preset, 0.001);

  private int firstFeature;
  private int watched;
  private SlidingKs test;

  @Override
  public String getPurposeString() {
    return "Incremental Kolmogorov-Smirnov test of each feature against a fixed reference.";
  }

  @Override
  public Needs needs() {
    return Needs.FEATURES;
  }

  @Override
  protected void checkParameters() {
    if (criticalDistance(alpha.value()) >= 1) {
      throw new InputException("iks: a window of %d rows can never reach alpha=%s; raise either",
          window.intValue(), alpha.getValueAsCLIString());
    }
  }

  @Override
  public void start(Setting setting) {
    if (feature.intValue() >= setting.width()) {
      throw new InputException("iks: feature must be below the stream's %d features, got %d",
          setting.width(), feature.intValue());
    }
    firstFeature = Math.max(0, feature.intValue());
    watched = feature.intValue() < 0 ? setting.width() : 1;
    test = new SlidingKs(window.intValue(), firstFeature, watched, criticalGap(alpha.value()));
  }

  @Override
  public void learn(Block reference) {
    test.slide(reference.tail(window.intValue()));
  }

  @Override
  public Alarm scan(Block block) {
    int row = test.slide(block);
    if (row < 0) {
      return null;
    }
    int[] gaps = test.gaps();
    int named = criticalGap(Math.max(alpha.value(), NAMING_ALPHA));
    int[] moved = IntStream.range(0, watched).filter(i -> gaps[i] >= named).boxed()
        .sorted(Comparator.comparing(i -> -gaps[i])).mapToInt(i -> firstFeature + i).toArray();
    test.renewReference();
    return new Alarm(row, gaps[moved[0] - firstFeature] / window.value(),
        threshold(alpha.value()), moved);
  }

  @Override
  public double statistic() {
    return test.hasReference()
        ? Arrays.stream(test.gaps()).max().orElseThrow() / window.value() : Double.NaN;
  }

  private double criticalDistance(double level) {
    return Math.sqrt(-Math.log(level / 2) / window.value());
  }

  /** However many features share the level, two samples that do not overlap must exceed it. */
  private double threshold(double level) {
    return Math.min(criticalDistance(level / watched), 1 - 0.5 / window.value());
  }

  private int criticalGap(double level) {
    return (int) (threshold(level) * window.value()) + 1;
  }
}
