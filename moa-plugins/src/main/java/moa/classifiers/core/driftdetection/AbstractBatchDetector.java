package moa.classifiers.core.driftdetection;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import moadrift.core.Alarm;
import moadrift.core.Batcher;
import moadrift.core.Block;
import moadrift.core.Features;
import moadrift.core.InputException;
import moadrift.core.Limits;
import moadrift.core.Needs;
import moadrift.core.Setting;
import moadrift.core.Threads;
import moadrift.plugin.ParamOption;
import moadrift.stats.Sampling;
import moadrift.stats.features.CountTests;
import moadrift.stats.features.FeatureThresholds;

/**
 * Applies a two-sample test to each feature, batch by batch. Missing and infinite values are left
 * out of it. Their share, and categories, get G-tests.
 *
 * @param <S> what is kept of a batch
 */
public abstract class AbstractBatchDetector<S extends Serializable>
    extends AbstractRowChangeDetector {
  private static final long serialVersionUID = 1L;
  private static final double FAR_AWAY = 1e30;

  public ParamOption preset = presetOption();
  public ParamOption batch = ParamOption.whole("batch", 'b', 500, 2, 1_000_000,
      "Rows in each batch.").paper(preset, 1000);
  public ParamOption interval = intervalOption();
  public ParamOption dependence = dependenceOption(preset);
  public ParamOption reference = ParamOption.choice("reference", 'r', List.of("fixed", "previous"),
      "Compare with one batch until an alarm, or always with the batch before.")
      .paper(preset, "previous");

  /** A threshold that the user set, on each feature's -log10 p or else on its statistic. */
  protected record FixedRule(ParamOption parameter, double critical, boolean onPValues) {
    static Optional<FixedRule> ofAlpha(ParamOption alpha) {
      return Optional.of(new FixedRule(alpha, -Math.log10(alpha.value()), true))
          .filter(rule -> alpha.value() > 0);
    }

    static Optional<FixedRule> ofThreshold(ParamOption threshold) {
      return Optional.of(new FixedRule(threshold, threshold.value(), false))
          .filter(rule -> threshold.value() > 0);
    }
  }

  private boolean[] nominal;
  private boolean onPValues;
  private FeatureThresholds rule;
  private Batcher batcher;
  private CountTests counts;
  private double statistic;

  /** The latest scores, unless they alarmed. */
  private double[] passed;

  /** Each thread's features, and their summaries of the reference and of the latest batch. */
  private List<Features> groups;
  private List<S> kept;
  private transient List<S> latest;

  protected static ParamOption alphaOption(ParamOption preset) {
    return ParamOption.real("alpha", 'a', 0, 0, 0.5,
        "If above 0, each feature's level, uncorrected, in place of false_alarm_interval.")
        .reconstructed(preset, 0.05);
  }

  protected static ParamOption thresholdOption(ParamOption preset, double paper) {
    return ParamOption.real("threshold", 't', 0, 0, 1e9,
        "If above 0, a fixed limit on the statistic, in place of false_alarm_interval.")
        .reconstructed(preset, paper);
  }

  /** {@code spare} is a summary that is done with, or null. */
  protected abstract S summary(Block rows, Features features, S spare);

  /** Each feature's p-value. */
  protected abstract double[] probabilities(S first, S second);

  /** Each feature's statistic, in the units of a fixed threshold. */
  protected double[] statistics(S first, S second) {
    throw new UnsupportedOperationException();
  }

  /** The rule that replaces {@code false_alarm_interval}, if the parameters choose one. */
  protected abstract Optional<FixedRule> fixedRule();

  @Override
  public Needs needs() {
    return Needs.FEATURES;
  }

  @Override
  protected void checkParameters() {
    fixedRule().ifPresent(fixed -> {
      ruleOut(fixed.parameter(), interval);
      if (!fixed.onPValues()) {
        ruleOut(fixed.parameter(), dependence);
      }
    });
  }

  @Override
  public void start(Setting setting) {
    Limits.checkKept(batch.intValue(), setting.width());
    double level = Math.min(0.5, batch.value() / interval.value() / setting.width());
    FixedRule chosen = fixedRule().orElse(new FixedRule(interval, -Math.log10(level), true));
    onPValues = chosen.onPValues();
    rule = new FeatureThresholds(setting.width(), chosen.critical(), true, 1);
    nominal = setting.nominal();
    groups = new Features(0, setting.width()).groups(setting.threads());
    batcher = new Batcher(batch.intValue());
    counts = null;
    latest = null;
    statistic = Double.NaN;
    passed = null;
    if (ofValues(multiples(1), multiples(FAR_AWAY))[0] <= rule.critical()) {
      throw new InputException("%s: a batch of %d rows can never reach the level asked for;"
          + " widen it, or allow more false alarms",
          getClass().getSimpleName().toLowerCase(Locale.ROOT), batch.intValue());
    }
  }

  @Override
  public void learn(Block table) {
    if (preset.is("paper") || table.size() <= batch.intValue()) {
      scan(table.tail(batch.intValue()));
      return;
    }
    takeFirstReference(table);
    rule.replay(table, this::scores);
  }

  @Override
  public Alarm scan(Block block) {
    return batcher.scan(block, this::test);
  }

  @Override
  public int rowsToNextTest() {
    return batcher.missing();
  }

  @Override
  public double closeness() {
    return rule.closeness(passed);
  }

  @Override
  public double statistic() {
    return statistic;
  }

  private S multiples(double step) {
    double[] values = IntStream.rangeClosed(1, batch.intValue()).mapToDouble(i -> step * i)
        .toArray();
    return summary(Block.of(values, 1), new Features(0, 1), null);
  }

  private Alarm test(Block rows) {
    if (counts == null) {
      takeFirstReference(rows);
      return null;
    }
    double[] scores = scores(rows);
    statistic = Arrays.stream(scores).max().orElseThrow();
    Alarm alarm = rule.judge(scores, rows);
    passed = alarm == null ? scores : null;
    if (alarm != null || reference.is("previous")) {
      if (counts.size() > batch.intValue()) {
        rule.noteNewReference();
      }
      takeReference(rows);
    }
    return alarm;
  }

  private void takeFirstReference(Block table) {
    if (onPValues && dependence.is("allow")) {
      rule.allowForDependence(table, nominal, batch.intValue());
    }
    Block shrunk = Sampling.quantiles(table, CountTests.MOST_WINDOWS * batch.intValue(), nominal);
    latest = null;
    summarise(shrunk);
    takeReference(shrunk);
  }

  /** Takes the rows that were summarised last. */
  private void takeReference(Block rows) {
    kept = latest;
    latest = null;
    counts = new CountTests(rows, nominal, onPValues && !preset.is("paper"));
  }

  private void summarise(Block rows) {
    List<S> spares = latest;
    latest = Threads.sideBySide(
        i -> summary(rows, groups.get(i), spares == null ? null : spares.get(i)), groupNumbers());
  }

  private double[] scores(Block rows) {
    summarise(rows);
    double[] own = Threads.joined(i -> ofValues(kept.get(i), latest.get(i)), groupNumbers());
    return counts.scores(own, rows, x -> x / Math.log(10));
  }

  private List<Integer> groupNumbers() {
    return IntStream.range(0, groups.size()).boxed().toList();
  }

  private double[] ofValues(S first, S second) {
    return !onPValues ? statistics(first, second) : Arrays.stream(probabilities(first, second))
        .map(p -> -Math.log10(Math.max(CountTests.LEAST_P_VALUE, p))).toArray();
  }
}
