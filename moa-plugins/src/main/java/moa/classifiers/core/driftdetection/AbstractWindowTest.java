package moa.classifiers.core.driftdetection;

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

/**
 * Compares a sliding window of whole rows with a reference, every few rows. After an alarm, the
 * window's rows are the first of the new reference.
 */
public abstract class AbstractWindowTest extends AbstractRowChangeDetector {
  private static final long serialVersionUID = 1L;
  private static final int SEGMENTS = 10;

  /** What {@link #rowsKept} gives for a method that never renews its reference. */
  protected static final int SAME_REFERENCE = -1;

  /** A method's values of three parameters. */
  protected record Sizes(int reference, int window, int stride) {}

  /** The reference's rows to fit on, and those to compare with. */
  protected record Halves(double[][] fitting, double[][] held) {}

  public ParamOption preset = presetOption();
  public ParamOption referenceSize;
  public ParamOption window;
  public ParamOption stride;
  public ParamOption interval = intervalOption();

  protected Setting setting;
  protected Rng rng;
  private LatestRows rows;
  private boolean hasReference;
  private int due;
  private int fresh;
  private double statistic;

  protected AbstractWindowTest(Sizes standard, Sizes paper) {
    referenceSize = ParamOption.whole("reference_size", 'r', standard.reference(), 20, 100_000,
        "Rows in the reference.").paper(preset, paper.reference());
    window = ParamOption.whole("window", 'w', standard.window(), 10, 100_000,
        "The latest rows, which are compared with it.").paper(preset, paper.window());
    stride = ParamOption.whole("stride", 's', standard.stride(), 1, 100_000,
        "Rows between tests.").paper(preset, paper.stride());
  }

  /** The parameter of a method's published rule. */
  protected final ParamOption ruleOption(String name, String meaning, double high, double paper) {
    return ParamOption.real(name, name.charAt(0), 0, 0, high,
        "If above 0, " + meaning + ", in place of false_alarm_interval.").paper(preset, paper);
  }

  protected abstract void takeReference(double[][] reference);

  /** Tests the window, given the rows since the last test. */
  protected abstract Verdict judge(double[][] newRows);

  /** Whether the method's published rule replaces {@code false_alarm_interval}. */
  protected boolean isPublished() {
    return false;
  }

  /** The features behind the alarm that was just raised. */
  protected int[] moved(double limit) {
    return new int[0];
  }

  protected int rowsToFirstTest() {
    return window.intValue();
  }

  /** The rows up to an alarm that start the new reference. */
  protected int rowsKept() {
    return window.intValue();
  }

  protected final double[][] latest(int count) {
    return rows.latest(count);
  }

  /** Rows that a model was fitted on look different to it from new ones, so half are held out. */
  protected final Halves halves(double[][] reference) {
    return isPublished()
        ? new Halves(reference, reference) : new Halves(half(reference, 0), half(reference, 1));
  }

  private static double[][] half(double[][] reference, int which) {
    return Rows.select(reference, IntStream.range(0, reference.length)
        .filter(row -> row * SEGMENTS / reference.length % 2 == which).toArray());
  }

  /** Each test's chance of a false alarm, where one depends on the latest {@code span} rows. */
  protected final double level(double span, int tests) {
    int blind = Math.max(0, referenceSize.intValue() - window.intValue()) + rowsToFirstTest()
        - stride.intValue();
    return Calibration.level(interval.value() - blind, stride.intValue(), span, tests);
  }

  protected static double[] inflations(ParamOption dependence, double[][] reference) {
    Block rows = Block.of(reference);
    return Dependence.inflations(rows, Features.of(rows), dependence.is("allow"));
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
    rows = new LatestRows(kept + rowsToFirstTest());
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
      if (!hasReference) {
        completeReference();
        continue;
      }
      Verdict verdict = judge(latest(fresh));
      statistic = verdict.statistic();
      fresh = 0;
      due = stride.intValue();
      if (verdict.alarms()) {
        Alarm alarm = new Alarm(row, statistic, verdict.limit(), moved(verdict.limit()));
        if (rowsKept() != SAME_REFERENCE) {
          beginReference(rowsKept());
        }
        return alarm;
      }
    }
    return null;
  }

  @Override
  public double statistic() {
    return statistic;
  }

  private void beginReference(int kept) {
    hasReference = false;
    due = referenceSize.intValue() - kept;
    if (due <= 0) {
      completeReference();
    }
  }

  private void completeReference() {
    takeReference(latest(referenceSize.intValue()));
    hasReference = true;
    fresh = 0;
    due = rowsToFirstTest();
  }
}
