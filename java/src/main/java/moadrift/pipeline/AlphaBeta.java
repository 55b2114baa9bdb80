package moadrift.pipeline;

import java.util.Arrays;
import java.util.stream.DoubleStream;
import moadrift.core.Alarm;
import moadrift.core.Block;
import moadrift.core.Setting;
import moadrift.loop.Labels;
import moadrift.loop.EventSink;
import moadrift.stats.Order;
import moadrift.stats.features.Merged;
import moadrift.stats.features.Moments;
import moadrift.stats.features.TwoSample;

/**
 * The α/β transformation (dos Reis et al., KDD 2016). On an alarm it maps each drifting feature of
 * the stored training rows onto the current mean and spread, and refits with their old labels. If
 * they still differ from the current rows, it replaces them as {@link Replace} does.
 */
public final class AlphaBeta extends Replace {
  private static final long serialVersionUID = 1L;
  private static final double ALPHA = 0.001;
  private static final int MOST_CURRENT_ROWS = 200;

  private Block stored;

  public AlphaBeta(int cooldown) {
    super(cooldown);
  }

  @Override
  public void start(Block training, Setting setting) {
    super.start(training, setting);
    stored = training;
  }

  /** The rows before an alarm mix both scales, so it measures the rows after it. */
  @Override
  public void alarm(Alarm alarm) {
    schedule(alarm.row() + 1 + currentRows());
  }

  private int currentRows() {
    return Math.min(MOST_CURRENT_ROWS, window);
  }

  @Override
  protected Block respond(EventSink events) {
    boolean[] nominal = setting.nominal();
    Block current = recent(currentRows());
    Moments before = Moments.of(stored);
    Moments now = Moments.of(current);
    boolean[] drifting = differing(stored, current);
    int width = stored.width();
    double[] values = new double[stored.size() * width];
    for (int i = 0; i < values.length; i++) {
      int feature = i % width;
      values[i] = stored.value(i / width, feature);
      if (feature < nominal.length && drifting[feature] && !nominal[feature]) {
        double stretch = before.variance()[feature] > 0
            ? Math.sqrt(now.variance()[feature] / before.variance()[feature]) : 1;
        values[i] = (values[i] - before.mean()[feature]) * stretch + now.mean()[feature];
      }
    }
    Block rescaled = Block.of(values, width).withLabels(stored.labels()).at(stored.first());
    boolean stillDiffers =
        !Arrays.equals(differing(rescaled, current), new boolean[nominal.length]);
    return stillDiffers ? super.respond(events) : refit(rescaled, events);
  }

  @Override
  public Block receive(Labels labels, EventSink events) {
    Block replacement = super.receive(labels, events);
    stored = replacement != null ? replacement : stored;
    return replacement;
  }

  private boolean[] differing(Block first, Block second) {
    Merged merged = new Merged(first.size() + second.size());
    boolean[] differs = new boolean[setting.width()];
    for (int feature = 0; feature < differs.length; feature++) {
      merged.merge(ranked(first, feature), first.size(), ranked(second, feature), second.size());
      differs[feature] = TwoSample.ksPValue(merged) < ALPHA / differs.length;
    }
    return differs;
  }

  /** Missing values take part, above all others and below the merge's end mark. */
  private static double[] ranked(Block block, int feature) {
    return DoubleStream.concat(
        Arrays.stream(block.column(feature)).map(x -> Order.isMeasured(x) ? x : Double.MAX_VALUE),
        DoubleStream.of(Double.POSITIVE_INFINITY)).sorted().toArray();
  }
}
