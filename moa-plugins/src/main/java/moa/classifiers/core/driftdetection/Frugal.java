package moa.classifiers.core.driftdetection;

import java.util.Arrays;
import java.util.stream.IntStream;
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
  private boolean[] nominal;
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
    nominal = setting.nominal();
    int tests = IntStream.range(0, nominal.length)
        .map(i -> nominal[i] ? Zones.NOMINAL_ZONES : Zones.NUMERIC_ZONES).sum();
    threshold = critical(batch.value() / interval.value() / tests);
  }

  /** Scans the training rows, since a change among them starts a new reference. */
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
  public int rowsToNextTest() {
    return batcher.missing();
  }

  @Override
  public double closeness() {
    // G grows as the square of a shift. Above the threshold, the alarm is out already.
    return statistic < threshold ? Math.sqrt(statistic / threshold) : Double.NaN;
  }

  @Override
  public double statistic() {
    return statistic;
  }

  private Alarm test(Block rows) {
    if (zones == null) {
      zones = new Zones(rows, nominal);
      return null;
    }
    double[] scores = zones.test(rows);
    statistic = Arrays.stream(scores).max().orElseThrow();
    if (statistic <= threshold) {
      return null;
    }
    zones = new Zones(rows, nominal);
    int[] moved = Order.strongestFirst(scores, i -> scores[i] > threshold).toArray();
    return new Alarm(0, statistic, threshold, moved);
  }

  /** Inverts the one-sided p-value of G, which is about exp(-g/2) / √(2π(g+2)). */
  private static double critical(double level) {
    double g = 0;
    for (int step = 0; step < 5; step++) {
      g = Math.max(0, -2 * Math.log(level * Math.sqrt(2 * Math.PI * (g + 2))));
    }
    return g;
  }
}
