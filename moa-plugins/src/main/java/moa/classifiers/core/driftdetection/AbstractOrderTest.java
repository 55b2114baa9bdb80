package moa.classifiers.core.driftdetection;

import moadrift.core.Block;
import moadrift.core.Features;
import moadrift.stats.features.Merged;
import moadrift.stats.features.SortedBatch;

/** A batch test that works on the merged order of two batches, each of which is sorted once. */
public abstract class AbstractOrderTest extends AbstractBatchTest<SortedBatch> {
  private static final long serialVersionUID = 1L;

  private interface PerFeature {
    double of(Merged merged, int feature);
  }

  protected abstract double chance(Merged merged, double inflation);

  protected double statistic(Merged merged) {
    throw new UnsupportedOperationException();
  }

  @Override
  protected SortedBatch summary(Block rows, Features features, SortedBatch spare) {
    return SortedBatch.of(rows, features, spare);
  }

  @Override
  protected int[] measured(SortedBatch summary) {
    return summary.count();
  }

  @Override
  protected double[] chances(SortedBatch first, SortedBatch second, double[] inflation) {
    return each(first, second, 1, (merged, feature) -> chance(merged, inflation[feature]));
  }

  @Override
  protected double[] statistics(SortedBatch first, SortedBatch second) {
    return each(first, second, 0, (merged, feature) -> statistic(merged));
  }

  private double[] each(SortedBatch first, SortedBatch second, double untestable, PerFeature test) {
    Merged merged = new Merged(2 * batch.intValue());
    double[] results = new double[first.count().length];
    for (int i = 0; i < results.length; i++) {
      merged.merge(first.columns()[i], first.count()[i], second.columns()[i], second.count()[i]);
      boolean enough = Math.min(first.count()[i], second.count()[i]) >= 2;
      results[i] = enough ? test.of(merged, i) : untestable;
    }
    return results;
  }
}
