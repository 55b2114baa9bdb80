package moa.classifiers.core.driftdetection;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import moadrift.core.Alarm;
import moadrift.core.Block;
import moadrift.core.Limits;
import moadrift.core.Needs;
import moadrift.core.Setting;
import moadrift.core.Verdict;
import moadrift.plugin.ParamOption;
import moadrift.stats.Calibration;
import moadrift.stats.Closeness;
import moadrift.stats.LatestRows;
import moadrift.stats.Rng;
import moadrift.stats.Rows;
import moadrift.stats.Sampling;
import moadrift.stats.dependence.EmpiricalNull;
import moadrift.stats.windows.Comparison;
import moadrift.stats.windows.WindowStatistic;

/**
 * Tests the latest rows against a reference, every few rows. A method makes a statistic and a
 * threshold rule of each reference, in {@link #calibrated} or in {@link #published}. After an
 * alarm, the window's rows are the first of the new reference. A calibrated rule may take rows to
 * be independent: where they are not, an {@link EmpiricalNull} raises it.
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
  private EmpiricalNull empiricalNull;
  private double statistic;
  private Closeness closeness;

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
  protected List<ParamOption> ruleOptions() {
    return List.of();
  }

  /** Makes the test that keeps to {@code false_alarm_interval}. */
  protected abstract Comparison<?> calibrated(double[][] reference);

  /** Makes the test as its paper has it, for a method with {@link #ruleOptions}. */
  protected Comparison<?> published(double[][] reference) {
    throw new UnsupportedOperationException("this method has no published rule");
  }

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

  /** Makes the next rows the reference. */
  protected final void restart() {
    closeness = new Closeness();
    fresh = 0;
    beginReference(0);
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
    empiricalNull = null;
    statistic = Double.NaN;
    restart();
  }

  /** Takes a whole table. A published rule has only its latest rows, as on a stream. */
  @Override
  public void learn(Block reference) {
    if (followsPaper() || reference.size() <= referenceSize.intValue()) {
      scan(reference.tail(referenceSize.intValue()));
    } else {
      takeTable(reference.features());
    }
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
        if (empiricalNull != null) {
          empiricalNull.add(Block.of(rows.latest(fresh)));
        }
        takeReference();
        continue;
      }
      Verdict verdict = test();
      statistic = verdict.statistic();
      fresh = 0;
      due = stride.intValue();
      if (verdict.alarms()) {
        closeness = new Closeness();
        int[] moved = comparison.statistic().moved(rows, verdict.limit());
        if (empiricalNull != null) {
          empiricalNull.noteAlarm();
        }
        int kept = comparison.statistic().rowsSinceChange();
        if (kept != WindowStatistic.SAME_REFERENCE) {
          beginReference(kept);
        }
        return new Alarm(row, statistic, verdict.limit(), moved);
      }
      closeness.add(comparison.statistic().scale().ratio(statistic, verdict.limit()));
    }
    return null;
  }

  @Override
  public int rowsToNextTest() {
    return Math.max(1, due);
  }

  @Override
  public double closeness() {
    return closeness.latest();
  }

  @Override
  public double statistic() {
    return statistic;
  }

  /** Makes a stratified sample the reference, and learns the null from the other rows. */
  private void takeTable(Block table) {
    int[] picks = Sampling.spreadEvenly(referenceSize.intValue(), table.size());
    // Each tenth of the sample spans the table, so its halves are alike even if that is sorted.
    double[][] sample = IntStream.range(0, SEGMENTS)
        .flatMap(first -> IntStream.iterate(first, i -> i < picks.length, i -> i + SEGMENTS))
        .mapToObj(i -> table.row(picks[i])).toArray(double[][]::new);
    Block rest = table.select(row -> Arrays.binarySearch(picks, row) < 0);
    Arrays.stream(sample).forEach(rows::add);
    takeReference();
    comparison.takeTable(rest);
    if (allowsDependence()) {
      empiricalNull = nullOf(table);
      empiricalNull.replay(rest, part ->
          new double[] {comparison.replay(LatestRows.of(Rows.join(sample, Rows.of(part))))});
    }
  }

  private boolean allowsDependence() {
    return dependence.is("allow") && !followsPaper();
  }

  private EmpiricalNull nullOf(Block reference) {
    return new EmpiricalNull(reference, setting.nominal(), comparison.statistic().window(), false);
  }

  private Verdict test() {
    if (empiricalNull == null && allowsDependence()) {
      int size = referenceSize.intValue();
      empiricalNull = nullOf(Block.of(rows.latest(size + fresh)).head(size));
    }
    if (empiricalNull == null || empiricalNull.isIdle()) {
      return comparison.test(rows, fresh, 1);
    }
    empiricalNull.add(Block.of(rows.latest(fresh)));
    double factor = empiricalNull.factors()[0];
    Verdict verdict = comparison.test(rows, fresh, factor);
    empiricalNull.record(
        factor * comparison.statistic().scale().ratio(verdict.statistic(), verdict.limit()));
    return verdict;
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
