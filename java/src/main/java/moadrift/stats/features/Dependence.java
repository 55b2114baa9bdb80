package moadrift.stats.features;

import java.util.Arrays;
import java.util.stream.IntStream;
import moadrift.core.Block;
import moadrift.core.Features;
import moadrift.stats.Order;
import moadrift.stats.Sorter;

/**
 * How much a series' memory inflates the variance of a statistic of it: (1 + r) / (1 - r), where r
 * is the correlation between each rank and the next.
 */
public final class Dependence {
  private static final int PARTS = 5;
  private static final double PARTS_MARGIN = 0.05;
  private static final double HIGHEST = 0.99;

  private Dependence() {}

  /** By feature. All are 1 unless dependence is {@code allowed} for. */
  public static double[] inflations(Block rows, Features features, boolean allowed) {
    double[] inflations = new double[features.count()];
    Arrays.setAll(inflations, i -> allowed ? ofValues(rows.column(features.first() + i)) : 1);
    return inflations;
  }

  private static double ofValues(double[] values) {
    for (int row = 0; row < values.length; row++) {
      values[row] = Order.rankable(values[row]);
    }
    double[] sorted = values.clone();
    Sorter.sort(sorted, sorted.length);
    for (int row = 0; row < values.length; row++) {
      values[row] = Order.countBelow(sorted, values[row]);
    }
    return inflation(values);
  }

  /** The ranks are in order of time. It is 1 unless the memory is beyond doubt. */
  public static double inflation(double[] ranks) {
    double doubt = 4 / Math.sqrt(ranks.length);
    double whole = nextCorrelation(ranks, 0, ranks.length);
    if (whole <= doubt) {
      return 1;
    }
    // One step in the series also correlates it, but not most of its parts.
    double[] parts = IntStream.range(0, PARTS).mapToDouble(part -> nextCorrelation(
        ranks, part * ranks.length / PARTS, (part + 1) * ranks.length / PARTS)).sorted().toArray();
    double r = Math.min(HIGHEST, Math.min(whole, parts[PARTS / 2] + PARTS_MARGIN));
    return r <= doubt ? 1 : (1 + r) / (1 - r);
  }

  /** The memory of whether a value lies below some point, which a KS statistic depends on. */
  public static double ofIndicators(double inflation) {
    return 1 + Math.log(2) * (inflation - 1);
  }

  /** Corrected for the bias of a short series. */
  private static double nextCorrelation(double[] ranks, int from, int to) {
    double sum = 0;
    double squares = 0;
    double steps = 0;
    for (int i = from; i < to; i++) {
      sum += ranks[i];
      squares += ranks[i] * ranks[i];
      steps += i == from ? 0 : (ranks[i] - ranks[i - 1]) * (ranks[i] - ranks[i - 1]);
    }
    double spread = squares - sum * sum / (to - from);
    if (!(spread > 0)) {
      return 0;
    }
    double r = 1 - steps / (2 * spread);
    return r + 2 * r / (to - from);
  }
}
