package moa.classifiers.core.driftdetection;

import java.util.function.ToDoubleFunction;
import moadrift.core.Block;
import moadrift.core.Features;
import moadrift.stats.features.Merged;
import moadrift.stats.features.SortedBatch;

/** Tests the merged order of two batches, each of which is sorted once. */
public abstract class AbstractSortedBatchDetector extends AbstractBatchDetector<SortedBatch> {
  private static final long serialVersionUID = 1L;

  /** The p-value. */
  protected abstract double probability(Merged merged);

  protected double statistic(Merged merged) {
    throw new UnsupportedOperationException();
  }

  @Override
  protected SortedBatch summary(Block rows, Features features, SortedBatch spare) {
    return SortedBatch.of(rows, features, spare);
  }

  @Override
  protected double[] probabilities(SortedBatch first, SortedBatch second) {
    return each(first, second, 1, this::probability);
  }

  @Override
  protected double[] statistics(SortedBatch first, SortedBatch second) {
    return each(first, second, 0, this::statistic);
  }

  private double[] each(
      SortedBatch first, SortedBatch second, double untestable, ToDoubleFunction<Merged> test) {
    Merged merged = new Merged(first.columns()[0].length + second.columns()[0].length);
    double[] results = new double[first.count().length];
    for (int i = 0; i < results.length; i++) {
      merged.merge(first.columns()[i], first.count()[i], second.columns()[i], second.count()[i]);
      boolean enough = Math.min(first.count()[i], second.count()[i]) >= 2;
      results[i] = enough ? test.applyAsDouble(merged) : untestable;
    }
    return results;
  }
}
