package moa.classifiers.core.driftdetection;

import java.util.Arrays;
import moadrift.core.Alarm;
import moadrift.core.Batcher;
import moadrift.core.Block;
import moadrift.core.Limits;
import moadrift.core.Needs;
import moadrift.core.Setting;
import moadrift.plugin.ParamOption;
import moadrift.stats.Order;
import moadrift.stats.features.Zones;

/** Our own detector, made to tell the budget handling when labels are worth asking for. */
public class Frugal extends AbstractRowChangeDetector {
  private static final long serialVersionUID = 1L;

  public ParamOption batch =
      ParamOption.whole("batch", 'b', 50, 20, 1_000_000, "Rows between tests.");
  public ParamOption interval = intervalOption();

  private Batcher batcher;
  private Zones zones;
  private double threshold;
  private double statistic;

  @Override
  public String getPurposeString() {
    return "Spends a small budget of labels when the features move, and saves it when they do not.";
  }

  @Override
  public Needs needs() {
    return Needs.FEATURES;
  }

  @Override
  public String handling() {
    return "budget";
  }

  @Override
  public void start(Setting setting) {
    Limits.checkKept(batch.intValue(), setting.width());
    batcher = new Batcher(batch.intValue());
    zones = null;
    statistic = Double.NaN;
    threshold =
        critical(batch.value() / interval.value() / (Zones.PER_FEATURE * setting.width()));
  }

  /** The training rows may hold changes of their own, after which the reference is new. */
  @Override
  public void learn(Block reference) {
    batcher.scan(reference, rows -> {
      test(rows);
      return null;
    });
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
    if (zones == null) {
      zones = new Zones(rows);
      return null;
    }
    double[] scores = zones.test(rows);
    statistic = Arrays.stream(scores).max().orElseThrow();
    if (statistic <= threshold) {
      return null;
    }
    zones = new Zones(rows);
    int[] moved = Order.strongestFirst(scores, i -> scores[i] > threshold).toArray();
    return new Alarm(0, statistic, threshold, moved);
  }

  /** G's root is normal, so it gains more than g with a chance of about exp(-g/2) / √(2π(g+2)). */
  private static double critical(double level) {
    double g = 0;
    for (int step = 0; step < 5; step++) {
      g = Math.max(0, -2 * Math.log(level * Math.sqrt(2 * Math.PI * (g + 2))));
    }
    return g;
  }
}
