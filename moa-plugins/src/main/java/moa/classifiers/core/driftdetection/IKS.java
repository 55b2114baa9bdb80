package moa.classifiers.core.driftdetection;

import java.util.Arrays;
import moadrift.core.Alarm;
import moadrift.core.Block;
import moadrift.core.Features;
import moadrift.core.InputException;
import moadrift.core.Limits;
import moadrift.core.Needs;
import moadrift.core.Setting;
import moadrift.plugin.ParamOption;
import moadrift.stats.Order;
import moadrift.stats.features.SlidingKs;
import moadrift.stats.features.ThreadedKs;

/** Incremental Kolmogorov-Smirnov test (dos Reis, Flach, Matwin and Batista, KDD 2016). */
public class IKS extends AbstractRowChangeDetector {
  private static final long serialVersionUID = 1L;

  /** Once one feature has raised the alarm, the others need only this level to be named. */
  private static final double NAMING_ALPHA = 0.001;

  public ParamOption preset = presetOption();
  public ParamOption window = ParamOption.whole("window", 'w', 500, 5, 1_000_000,
      "Rows in the reference, and in the sliding window.").paper(preset, 100);
  public ParamOption feature = ParamOption.whole("feature", 'f', -1, -1, 1_000_000,
      "The feature to watch, counted from 0; -1 watches all.").paper(preset, 0);
  public ParamOption interval = intervalOption();
  public ParamOption dependence = dependenceOption(preset);
  public ParamOption alpha = ParamOption.real("alpha", 'a', 0, 0, 0.5,
      "If above 0, the level of each row's test, in place of false_alarm_interval.")
      .paper(preset, 0.001);

  private int firstFeature;
  private double naming;
  private ThreadedKs test;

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
    if (criticalDistance(1) >= 1) {
      throw new InputException("iks: a window of %d rows can never reach the level asked for;"
          + " widen it, or allow more false alarms", window.intValue());
    }
  }

  @Override
  public void start(Setting setting) {
    if (feature.intValue() >= setting.width()) {
      throw new InputException("iks: feature must be below the stream's %d features, got %d",
          setting.width(), feature.intValue());
    }
    firstFeature = Math.max(0, feature.intValue());
    int watched = feature.intValue() < 0 ? setting.width() : 1;
    double critical = criticalDistance(watched);
    naming = Math.min(1, distanceAt(NAMING_ALPHA / watched) / critical);
    Limits.checkKept(window.intValue(), watched);
    test = new ThreadedKs(new Features(firstFeature, watched).groups(setting.threads()).stream()
        .map(group -> new SlidingKs(window.intValue(), group, critical, dependence.is("allow")))
        .toList());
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
    double[] distances = test.distances();
    double[] thresholds = test.thresholds();
    double[] excess = new double[distances.length];
    Arrays.setAll(excess, i -> distances[i] / thresholds[i]);
    int[] moved =
        Order.strongestFirst(excess, i -> distances[i] >= naming * thresholds[i]).toArray();
    Alarm alarm = new Alarm(row, distances[moved[0]], thresholds[moved[0]],
        Arrays.stream(moved).map(i -> firstFeature + i).toArray());
    test.renewReference();
    return alarm;
  }

  @Override
  public double statistic() {
    return test.hasReference() ? Arrays.stream(test.distances()).max().orElseThrow() : Double.NaN;
  }

  /**
   * A sliding test crosses a high distance d at about 1.5 d² times its level per row, so the
   * level for an interval is a fixed point, which a few steps reach.
   */
  private double criticalDistance(int watched) {
    if (alpha.value() > 0) {
      return distanceAt(alpha.value() / watched);
    }
    double distance = 1;
    for (int step = 0; step < 5; step++) {
      double level = 1 / (1.5 * watched * interval.value() * distance * distance);
      distance = distanceAt(Math.min(0.5, level));
    }
    return distance;
  }

  private double distanceAt(double level) {
    return Math.sqrt(-Math.log(level / 2) / window.value());
  }
}
