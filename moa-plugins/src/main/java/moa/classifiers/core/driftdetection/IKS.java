package moa.classifiers.core.driftdetection;

import java.util.Arrays;
import moadrift.core.Alarm;
import moadrift.core.Block;
import moadrift.core.InputException;
import moadrift.core.Limits;
import moadrift.core.Needs;
import moadrift.core.Setting;
import moadrift.plugin.ParamOption;
import moadrift.stats.Sampling;
import moadrift.stats.features.CountTests;
import moadrift.stats.features.FeatureThresholds;
import moadrift.stats.features.ThreadedKs;

/** Incremental Kolmogorov-Smirnov test (dos Reis, Flach, Matwin and Batista, KDD 2016). */
public class IKS extends AbstractRowChangeDetector {
  private static final long serialVersionUID = 1L;

  /** Once one feature has raised the alarm, the others need only this level to be named. */
  private static final double NAMING_ALPHA = 0.001;

  /** Counts are tested, and thresholds revised, this often in a window. */
  private static final int CHECKS_PER_WINDOW = 5;

  public ParamOption preset = presetOption();
  public ParamOption window = ParamOption.whole("window", 'w', 500, 5, 1_000_000,
      "Rows in the reference, and in the sliding window.").reconstructed(preset, 100);
  public ParamOption feature = ParamOption.whole("feature", 'f', -1, -1, 1_000_000,
      "The feature to watch, counted from 0; -1 watches all.").reconstructed(preset, 0);
  public ParamOption interval = intervalOption();
  public ParamOption dependence = dependenceOption(preset);
  public ParamOption alpha = ParamOption.real("alpha", 'a', 0, 0, 0.5,
      "If above 0, the level of each row's test, in place of false_alarm_interval.")
      .paper(preset, 0.001);

  private boolean[] nominal;
  private ThreadedKs ks;
  private CountTests counts;
  private FeatureThresholds rule;
  private double precision;

  /** Rows to the next check, or to a full reference. */
  private int due;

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
    if (alpha.value() > 0) {
      ruleOut(alpha, interval);
    }
    checkReach(1);
  }

  @Override
  public void start(Setting setting) {
    if (feature.intValue() >= setting.width()) {
      throw new InputException("iks: feature must be below the stream's %d features, got %d",
          setting.width(), feature.intValue());
    }
    nominal = feature.intValue() < 0 ? setting.nominal()
        : new boolean[] {setting.nominal()[feature.intValue()]};
    Limits.checkKept(window.intValue(), nominal.length);
    checkReach(nominal.length);
    ks = new ThreadedKs(window.intValue(), nominal.length, setting.threads());
    counts = null;
    due = window.intValue();
  }

  @Override
  public void learn(Block reference) {
    if (preset.is("paper") || reference.size() <= window.intValue()) {
      scan(reference.tail(window.intValue()));
      return;
    }
    Block table = watched(reference);
    takeFirstReference(table);
    rule.replay(table, rows -> {
      ks.slide(rows);
      return scores(rows);
    });
    ks.slide(Sampling.sampleRows(table, window.intValue()));
    watch();
  }

  @Override
  public Alarm scan(Block block) {
    Block rows = watched(block);
    boolean skipsChecks = rows.size() >= due && needsNoChecks(rows);
    for (int done = 0; done < rows.size();) {
      Block part = skipsChecks ? rows.skip(done) : rows.skip(done).head(due);
      int crossing = ks.slide(part);
      int taken = crossing < 0 ? part.size() : crossing + 1;
      done += taken;
      due = skipsChecks ? Math.floorMod(due - taken - 1, stride()) + 1 : due - taken;
      Alarm alarm = crossing >= 0 || due == 0 ? check() : null;
      if (alarm != null) {
        return alarm.after(done - 1);
      }
    }
    return null;
  }

  @Override
  public int rowsToNextTest() {
    return (int) Math.min(due, ks.rowsAsleep());
  }

  @Override
  public double closeness() {
    return counts == null ? Double.NaN : rule.closeness(scores(ks.window()));
  }

  @Override
  public double statistic() {
    return counts == null ? Double.NaN : Arrays.stream(scores(ks.window())).max().orElseThrow();
  }

  private int stride() {
    return window.intValue() / CHECKS_PER_WINDOW;
  }

  private Block watched(Block block) {
    return feature.intValue() < 0 ? block : block.columns(feature.intValue());
  }

  private boolean needsNoChecks(Block rows) {
    return counts != null && rule.isIdle() && counts.isIdle(rows) && counts.isIdle(ks.window());
  }

  private Alarm check() {
    Block rows = ks.window();
    Alarm alarm = null;
    if (counts == null) {
      takeFirstReference(rows);
    } else {
      alarm = rule.judge(scores(rows), rows.tail(stride() - due));
    }
    if (alarm != null) {
      takeReference(rows);
      if (feature.intValue() >= 0) {
        alarm = new Alarm(0, alarm.statistic(), alarm.threshold(), new int[] {feature.intValue()});
      }
    }
    watch();
    return alarm;
  }

  private void takeFirstReference(Block table) {
    int watched = nominal.length;
    double naming = distanceAt(NAMING_ALPHA / watched) / criticalDistance(watched, 1);
    rule = new FeatureThresholds(watched, Double.POSITIVE_INFINITY, false, Math.min(1, naming));
    if (dependence.is("allow")) {
      rule.allowForDependence(table, nominal, window.intValue());
    }
    takeReference(table);
  }

  private void takeReference(Block table) {
    int size = window.intValue();
    ks.takeReference(Sampling.quantiles(table, size, nominal));
    Block shrunk = Sampling.quantiles(table, CountTests.MOST_WINDOWS * size, nominal);
    counts = new CountTests(shrunk, nominal, !preset.is("paper"));
    precision = 2.0 * table.size() / (table.size() + size);
    rule.setCritical(criticalDistance(nominal.length, precision));
  }

  private void watch() {
    double[] thresholds = rule.thresholds();
    counts.nominal().forEach(i -> thresholds[i] = Double.POSITIVE_INFINITY);
    ks.watch(thresholds);
    due = stride();
  }

  /** Each test's distance. A test of counts gets the distance with its p-value. */
  private double[] scores(Block rows) {
    return counts.scores(ks.distances(), rows, x -> Math.sqrt(x / (window.value() * precision)));
  }

  private void checkReach(int watched) {
    if (criticalDistance(watched, 1) >= 1) {
      throw new InputException("iks: a window of %d rows can never reach the level asked for;"
          + " widen it, or allow more false alarms", window.intValue());
    }
  }

  /**
   * The threshold for independent rows. A longer reference than the window divides the distance's
   * variance by {@code gain}. A sliding test crosses a high distance d at about 1.5 d² times its
   * level per row, so the level for an interval is a fixed point, which a few steps reach.
   */
  private double criticalDistance(int watched, double gain) {
    if (alpha.value() > 0) {
      return distanceAt(alpha.value() / watched) / Math.sqrt(gain);
    }
    double distance = 1;
    for (int step = 0; step < 5; step++) {
      double crossings = 1.5 * distance * distance * gain;
      distance = distanceAt(Math.min(0.5, 1 / (crossings * watched * interval.value())));
    }
    return distance / Math.sqrt(gain);
  }

  private double distanceAt(double level) {
    return Math.sqrt(-Math.log(level / 2) / window.value());
  }
}
