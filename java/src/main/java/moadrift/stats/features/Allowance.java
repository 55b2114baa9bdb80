package moadrift.stats.features;

import java.io.Serializable;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import moadrift.core.Block;
import moadrift.core.Features;

/**
 * The {@link Dependence} of a reference's features. However long a feature's memory, it has none
 * for rows that lie wholly above or below the reference, or no change could ever be found.
 */
public final class Allowance implements Serializable {
  private static final long serialVersionUID = 1L;

  private final int firstFeature;
  private final double[] inflations;
  private final double[] lowest;
  private final double[] highest;

  public Allowance(Block reference, Features features, boolean allowed) {
    firstFeature = features.first();
    inflations = Dependence.inflations(reference, features, allowed);
    lowest = new double[inflations.length];
    highest = new double[inflations.length];
    for (int i = 0; i < inflations.length; i++) {
      if (inflations[i] > 1) {
        DoubleSummaryStatistics values = Arrays.stream(reference.column(firstFeature + i))
            .filter(value -> !Double.isNaN(value)).summaryStatistics();
        lowest[i] = values.getMin();
        highest[i] = values.getMax();
      }
    }
  }

  public double[] against(Block rows) {
    double[] left = new double[inflations.length];
    Arrays.setAll(left, i -> inflations[i] > 1 && overlaps(rows, i) ? inflations[i] : 1);
    return left;
  }

  private boolean overlaps(Block rows, int i) {
    boolean reachesUp = false;
    boolean reachesDown = false;
    for (int row = 0; row < rows.size() && !(reachesUp && reachesDown); row++) {
      reachesUp |= rows.value(row, firstFeature + i) >= lowest[i];
      reachesDown |= rows.value(row, firstFeature + i) <= highest[i];
    }
    return reachesUp && reachesDown;
  }
}
