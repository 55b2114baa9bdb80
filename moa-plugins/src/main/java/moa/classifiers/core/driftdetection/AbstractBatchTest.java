package moa.classifiers.core.driftdetection;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import moadrift.core.Alarm;
import moadrift.core.Batcher;
import moadrift.core.Block;
import moadrift.core.Features;
import moadrift.core.Limits;
import moadrift.core.Needs;
import moadrift.core.Setting;
import moadrift.core.Threads;
import moadrift.plugin.ParamOption;
import moadrift.stats.Order;
import moadrift.stats.features.Allowance;
import moadrift.stats.features.OrderTests;

/**
 * Tests each feature of each batch against a reference batch. Missing and infinite values are left
 * out of the test, and their share is tested beside it.
 *
 * @param <S> what is kept of a batch
 */
public abstract class AbstractBatchTest<S extends Serializable> extends AbstractRowChangeDetector {
  private static final long serialVersionUID = 1L;
  static final double LEAST_CHANCE = 1e-300;

  public ParamOption preset = presetOption();
  public ParamOption batch = ParamOption.whole("batch", 'b', 500, 2, 1_000_000,
      "Rows in each batch.").paper(preset, 1000);
  public ParamOption interval = intervalOption();
  public ParamOption dependence = dependenceOption(preset);
  public ParamOption reference = ParamOption.choice("reference", 'r', List.of("fixed", "previous"),
      "Compare with one batch until an alarm, or always with the batch before.")
      .paper(preset, "previous");

  /** One thread's features, with what it keeps of the reference and of the latest batch. */
  private final class Group implements Serializable {
    private static final long serialVersionUID = 1L;
    private final Features features;
    private S kept;
    private S current;
    private Allowance allowance;

    Group(Features features) {
      this.features = features;
    }

    double[] scores(Block rows) {
      current = summary(rows, features, current == kept ? null : current);
      if (kept == null) {
        return new double[0];
      }
      return threshold() > 0
          ? statistics(kept, current) : evidence(kept, current, allowance.against(rows));
    }

    Group renew(Block rows) {
      kept = current;
      allowance = new Allowance(rows, features, dependence.is("allow"));
      return this;
    }
  }

  private Batcher batcher;
  private List<Group> groups;
  private double statistic;

  protected static ParamOption alphaOption(ParamOption preset) {
    return ParamOption.real("alpha", 'a', 0, 0, 0.5,
        "If above 0, each feature's level, uncorrected, in place of false_alarm_interval.")
        .paper(preset, 0.05);
  }

  protected static ParamOption thresholdOption(ParamOption preset, double paper) {
    return ParamOption.real("threshold", 't', 0, 0, 1e9,
        "If above 0, a fixed limit on the statistic, in place of false_alarm_interval.")
        .paper(preset, paper);
  }

  /** {@code spare} is a summary that is done with, or null. */
  protected abstract S summary(Block rows, Features features, S spare);

  /** How many values of each feature were measured. */
  protected abstract int[] measured(S summary);

  /** Each feature's p-value. */
  protected abstract double[] chances(S first, S second, double[] inflation);

  /** Each feature's statistic, for a test with a {@link #threshold}. */
  protected double[] statistics(S first, S second) {
    throw new UnsupportedOperationException();
  }

  protected double alpha() {
    return 0;
  }

  protected double threshold() {
    return 0;
  }

  @Override
  public Needs needs() {
    return Needs.FEATURES;
  }

  @Override
  public void start(Setting setting) {
    Limits.checkKept(batch.intValue(), setting.width());
    batcher = new Batcher(batch.intValue());
    groups = new Features(0, setting.width()).groups(setting.threads()).stream()
        .map(features -> new Group(features)).toList();
    statistic = Double.NaN;
  }

  @Override
  public void learn(Block training) {
    scan(training.tail(batch.intValue()));
  }

  @Override
  public Alarm scan(Block block) {
    return batcher.scan(block, this::test);
  }

  @Override
  public double statistic() {
    return statistic;
  }

  private Alarm test(Block rows) {
    double[] scores = Threads.joined(group -> group.scores(rows), groups);
    Alarm alarm = scores.length == 0 ? null : judge(scores);
    if (scores.length == 0 || alarm != null || reference.is("previous")) {
      Threads.sideBySide(group -> group.renew(rows), groups);
    }
    return alarm;
  }

  private Alarm judge(double[] scores) {
    int width = scores.length;
    double level = alpha() > 0 ? alpha() : Math.min(1, batch.value() / interval.value()) / width;
    double limit = threshold() > 0 ? threshold() : -Math.log10(level);
    statistic = Arrays.stream(scores).max().orElseThrow();
    return statistic <= limit ? null : new Alarm(
        0, statistic, limit, Order.strongestFirst(scores, i -> scores[i] > limit).toArray());
  }

  /** Each feature's -log10 p. */
  private double[] evidence(S kept, S current, double[] inflations) {
    double[] scores = chances(kept, current, inflations);
    double size = batch.value();
    int[] before = measured(kept);
    int[] now = measured(current);
    for (int i = 0; i < scores.length; i++) {
      double absent = 2 * size - before[i] - now[i];
      if (absent > 0) {
        double change = before[i] - now[i];
        double square = change * change * 2 * size / (absent * (2 * size - absent));
        scores[i] = 2 * Math.min(scores[i], OrderTests.beyondSquare(square / inflations[i]));
      }
      scores[i] = -Math.log10(Math.max(LEAST_CHANCE, Math.min(1, scores[i])));
    }
    return scores;
  }
}
