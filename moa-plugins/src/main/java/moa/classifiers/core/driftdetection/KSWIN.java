package moa.classifiers.core.driftdetection;

import java.util.Arrays;
import java.util.stream.IntStream;
import moadrift.core.Alarm;
import moadrift.core.Block;
import moadrift.core.InputException;
import moadrift.core.Limits;
import moadrift.core.Needs;
import moadrift.core.Setting;
import moadrift.plugin.ParamOption;
import moadrift.stats.Calibration;
import moadrift.stats.LatestRows;
import moadrift.stats.Rng;
import moadrift.stats.Rows;
import moadrift.stats.Sampling;
import moadrift.stats.features.CountTests;
import moadrift.stats.features.EqualSamplesKs;
import moadrift.stats.features.FeatureThresholds;

/** Kolmogorov-Smirnov windowing (Raab, Heusinger and Schleif, Neurocomputing 2020). */
public class KSWIN extends AbstractRowChangeDetector {
  private static final long serialVersionUID = 1L;
  private static final double LEAST_PUBLISHED_DISTANCE = 0.1;

  public ParamOption preset = presetOption();
  public ParamOption referenceSize = ParamOption.whole("reference_size", 'r', 300, 20, 100_000,
      "Rows in the reference.").paper(preset, 70);
  public ParamOption window = ParamOption.whole("window", 'w', 200, 10, 100_000,
      "The latest rows, which are compared with it.").paper(preset, 30);
  public ParamOption stride =
      ParamOption.whole("stride", 's', 100, 1, 100_000, "Rows between tests.").paper(preset, 1);
  public ParamOption interval = intervalOption();
  public ParamOption dependence = dependenceOption(preset);
  public ParamOption alpha = ParamOption.real("alpha", 'a', 0, 0, 0.5,
      "If above 0, the level of each test, shared among the features, in place of"
      + " false_alarm_interval.").paper(preset, 0.005);

  private boolean[] nominal;
  private FeatureThresholds rule;
  private LatestRows latest;
  private Rng seeds;
  private Rng rng;
  private int due;
  private int newRows;
  private double statistic;

  /** The latest scores, unless they alarmed. */
  private double[] passed;

  @Override
  public String getPurposeString() {
    return "A Kolmogorov-Smirnov test of each feature's latest values against a sample of earlier "
        + "ones.";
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
    if (referenceSize.intValue() < window.intValue()) {
      throw new InputException("kswin: a sample as large as the window is drawn from the reference:"
          + " expected reference_size to be at least %d, got %d",
          window.intValue(), referenceSize.intValue());
    }
  }

  @Override
  public void start(Setting setting) {
    Limits.checkKept(span() + stride.intValue(), setting.width());
    int gap = largestUsualGap(setting.width());
    if (gap >= window.intValue()) {
      throw new InputException("kswin: a window of %d rows can never reach the level asked for;"
          + " widen it, or allow more false alarms", window.intValue());
    }
    rule = new FeatureThresholds(setting.width(), (gap + 0.5) / window.value(), false, 1);
    nominal = setting.nominal();
    seeds = new Rng(setting.seed());
    latest = new LatestRows(Math.max(span(), stride.intValue()));
    statistic = Double.NaN;
    passed = null;
    waitFor(span());
  }

  @Override
  public void learn(Block table) {
    if (preset.is("paper") || table.size() <= referenceSize.intValue()) {
      scan(table.tail(referenceSize.intValue()));
      return;
    }
    if (dependence.is("allow")) {
      rule.allowForDependence(table, nominal, span());
    }
    rule.replay(table, rows -> scores(rowsOf(rows)));
    Arrays.stream(rowsOf(Sampling.sampleRows(table, referenceSize.intValue())))
        .forEach(latest::add);
    waitFor(window.intValue());
  }

  @Override
  public Alarm scan(Block block) {
    for (int row = 0; row < block.size(); row++) {
      latest.add(block.row(row));
      Alarm alarm = --due == 0 ? test() : null;
      if (alarm != null) {
        // The window is the start of the next reference.
        waitFor(referenceSize.intValue());
        return alarm.after(row);
      }
    }
    return null;
  }

  @Override
  public int rowsToNextTest() {
    return due;
  }

  @Override
  public double closeness() {
    return rule.closeness(passed);
  }

  @Override
  public double statistic() {
    return statistic;
  }

  private int span() {
    return referenceSize.intValue() + window.intValue();
  }

  private int largestUsualGap(int width) {
    int size = window.intValue();
    if (alpha.value() > 0) {
      return Math.max(EqualSamplesKs.largestUsualGap(size, alpha.value() / width),
          (int) (LEAST_PUBLISHED_DISTANCE * size));
    }
    double exposed = interval.value() - (referenceSize.value() - stride.value());
    return EqualSamplesKs.largestUsualGap(
        size, Calibration.alphaPerTest(exposed, stride.intValue(), size / 2.0, width));
  }

  private void waitFor(int rows) {
    due = rows;
    newRows = rows;
    rng = new Rng(seeds.below(Integer.MAX_VALUE));
  }

  private Alarm test() {
    double[][] rows = latest.latest(span());
    if (!rule.allowsForDependence() && dependence.is("allow")) {
      rule.allowForDependence(Block.of(rows).head(referenceSize.intValue()), nominal, span());
      newRows = window.intValue();
    }
    double[] scores = scores(rows);
    statistic = Arrays.stream(scores).max().orElseThrow();
    Alarm alarm = rule.isIdle() && statistic <= rule.critical() ? null
        : rule.judge(scores, Block.of(latest.latest(newRows)));
    passed = alarm == null ? scores : null;
    due = stride.intValue();
    newRows = due;
    return alarm;
  }

  /** Each test's distance. A test of counts gets the distance with its p-value. */
  private double[] scores(double[][] span) {
    int older = referenceSize.intValue();
    int size = window.intValue();
    double[] distances = EqualSamplesKs.gaps(
        Rows.select(span, rng.subset(older, size)), Arrays.copyOfRange(span, older, span.length));
    Arrays.setAll(distances, i -> distances[i] / size);
    Block rows = Block.of(span);
    return new CountTests(rows.head(older), nominal, !preset.is("paper"))
        .scores(distances, rows.skip(older), x -> Math.sqrt(x / size));
  }

  private static double[][] rowsOf(Block block) {
    return IntStream.range(0, block.size()).mapToObj(block::row).toArray(double[][]::new);
  }
}
