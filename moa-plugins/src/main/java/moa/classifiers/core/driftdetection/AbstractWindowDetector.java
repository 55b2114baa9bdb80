package moa.classifiers.core.driftdetection;

import java.util.List;
import java.util.stream.IntStream;
import moadrift.core.Alarm;
import moadrift.core.Block;
import moadrift.core.Features;
import moadrift.core.Limits;
import moadrift.core.Needs;
import moadrift.core.Setting;
import moadrift.core.Verdict;
import moadrift.plugin.ParamOption;
import moadrift.stats.Calibration;
import moadrift.stats.LatestRows;
import moadrift.stats.Rng;
import moadrift.stats.Rows;
import moadrift.stats.features.Dependence;
import moadrift.stats.windows.Comparison;
import moadrift.stats.windows.WindowStatistic;

/**
 * Tests the latest rows against a reference, every few rows. A method makes a statistic and a
 * threshold rule of each reference, in {@link #calibrated} or in {@link #published}. After an
 * alarm, the window's rows are the first of the new reference.
 */
public abstract class AbstractWindowDetector extends AbstractRowChangeDetector {
  private static final long serialVersionUID = 1L;
  private static final int SEGMENTS = 10;

  /**
   * A reference split into rows to fit on and held-out rows, in alternate tenths. Rows that a model
   * was fitted on look different to it from new ones.
   */
  protected record Halves(double[][] fitting, double[][] held) {
    static Halves of(double[][] reference) {
      return new Halves(half(reference, 0), half(reference, 1));
    }

    private static double[][] half(double[][] reference, int which) {
      return Rows.select(reference, IntStream.range(0, reference.length)
          .filter(row -> row * SEGMENTS / reference.length % 2 == which).toArray());
    }
  }

  public ParamOption preset = presetOption();
  public ParamOption referenceSize;
  public ParamOption window;
  public ParamOption stride;
  public ParamOption interval = intervalOption();
  public ParamOption dependence = dependenceOption(preset);

  protected Setting setting;
  protected Rng rng;
  private LatestRows rows;
  private Comparison<?> comparison;
  private double statistic;

  /** Rows to the next test, or to a full reference. */
  private int due;

  /** Rows since the last test. */
  private int fresh;

  protected AbstractWindowDetector(int referenceRows, int windowRows, int strideRows) {
    referenceSize = ParamOption.whole("reference_size", 'r', referenceRows, 20, 100_000,
        "Rows in the reference.");
    window = ParamOption.whole("window", 'w', windowRows, 10, 100_000,
        "The latest rows, which are compared with it.");
    stride = ParamOption.whole("stride", 's', strideRows, 1, 100_000, "Rows between tests.");
  }

  /** Declares the parameter that selects a method's published rule. */
  protected static ParamOption ruleOption(String name, double high, String meaning) {
    return ParamOption.real(name, name.charAt(0), 0, 0, high,
        "If above 0, " + meaning + ", in place of false_alarm_interval.");
  }

  /** Gives the parameters of the published rule. The first selects it. */
  protected abstract List<ParamOption> ruleOptions();

  /** Makes the test that keeps to {@code false_alarm_interval}. */
  protected abstract Comparison<?> calibrated(double[][] reference);

  /** Makes the test as its paper has it. */
  protected abstract Comparison<?> published(double[][] reference);

  /** Says whether the published rule was chosen. */
  protected final boolean followsPaper() {
    return !ruleOptions().isEmpty() && ruleOptions().get(0).value() > 0;
  }

  /** Gives each test's alpha, where a test depends on the latest {@code span} rows. */
  protected final double level(double span, int tests) {
    return level(span, tests, window.intValue());
  }

  protected final double level(double span, int tests, int firstTest) {
    int refill = Math.max(0, referenceSize.intValue() - window.intValue());
    int blind = refill + firstTest - stride.intValue();
    return Calibration.alphaPerTest(interval.value() - blind, stride.intValue(), span, tests);
  }

  /** Gives each column's variance inflation factor. */
  protected final double[] inflations(double[][] reference) {
    return inflations(reference, dependence.is("allow"));
  }

  static double[] inflations(double[][] reference, boolean allow) {
    Block rows = Block.of(reference);
    return Dependence.inflations(rows, Features.of(rows), allow);
  }

  @Override
  protected void checkParameters() {
    List<ParamOption> rule = ruleOptions();
    if (followsPaper()) {
      ruleOut(rule.get(0), interval, dependence);
    } else {
      rule.stream().skip(1).forEach(option -> ruleOut(rule.get(0), option));
    }
  }

  @Override
  public Needs needs() {
    return Needs.FEATURES;
  }

  @Override
  public void start(Setting newSetting) {
    setting = newSetting;
    int kept = referenceSize.intValue() + window.intValue() + stride.intValue();
    Limits.checkKept(kept, setting.width());
    rows = new LatestRows(kept);
    rng = new Rng(setting.seed());
    statistic = Double.NaN;
    beginReference(0);
  }

  @Override
  public void learn(Block reference) {
    scan(reference.tail(referenceSize.intValue()));
  }

  @Override
  public Alarm scan(Block block) {
    for (int row = 0; row < block.size(); row++) {
      rows.add(block.row(row));
      fresh++;
      if (--due > 0) {
        continue;
      }
      if (comparison == null) {
        takeReference();
        continue;
      }
      Verdict verdict = comparison.test(rows, fresh);
      statistic = verdict.statistic();
      fresh = 0;
      due = stride.intValue();
      if (verdict.alarms()) {
        int[] moved = comparison.statistic().moved(verdict.limit());
        int kept = comparison.statistic().rowsSinceChange();
        if (kept != WindowStatistic.SAME_REFERENCE) {
          beginReference(kept);
        }
        return new Alarm(row, statistic, verdict.limit(), moved);
      }
    }
    return null;
  }

  @Override
  public double statistic() {
    return statistic;
  }

  private void beginReference(int kept) {
    comparison = null;
    due = referenceSize.intValue() - kept;
    if (due <= 0) {
      takeReference();
    }
  }

  private void takeReference() {
    double[][] reference = rows.latest(referenceSize.intValue());
    comparison = followsPaper() ? published(reference) : calibrated(reference);
    fresh = 0;
    due = comparison.statistic().rowsToFirstTest();
  }
}
