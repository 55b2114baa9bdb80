package moadrift.pipeline;

import java.util.Arrays;
import java.util.Random;
import moadrift.core.Block;
import moadrift.core.Learner;
import moadrift.core.Model;
import moadrift.loop.Loop;
import moadrift.loop.Pipeline;

/** Runs throwaway copies on made-up rows, so that compiling hot code is not timed as detection. */
public final class WarmUp {
  private static final long BUDGET_NANOS = 250_000_000L;
  private static final int ROWS = 200_000;
  private static final int BLOCK_ROWS = 128;
  private static final int TRAIN_ROWS = 500;
  private static final int ROWS_PER_CONCEPT = 2048;

  /** Stands in for a learner whose fits would use up the budget. */
  private static final class FirstFeatureSign implements Learner, Model {
    private static final long serialVersionUID = 1L;

    @Override
    public Model fit(Block rows, int seed, double size) {
      return this;
    }

    @Override
    public Block predict(Block rows, boolean withConfidence) {
      double[] predictions = new double[rows.size()];
      double[] confidences = new double[rows.size()];
      for (int row = 0; row < rows.size(); row++) {
        predictions[row] = rows.value(row, 0) > 0 ? 1 : 0;
        confidences[row] = Math.tanh(Math.abs(rows.value(row, 0)));
      }
      return rows.withPredictions(predictions, withConfidence ? confidences : null);
    }
  }

  private WarmUp() {}

  public static Learner cheapLearner() {
    return new FirstFeatureSign();
  }

  /** Drives a throwaway pipeline through changes of concept, then releases it. */
  public static void run(Pipeline pipeline, boolean[] nominal) {
    Random random = new Random(0);
    Loop loop = new Loop(pipeline, TRAIN_ROWS);
    loop.push(madeUp(TRAIN_ROWS, nominal, 0, random));
    long deadline = System.nanoTime() + BUDGET_NANOS;
    do {
      double shift = loop.rows() / ROWS_PER_CONCEPT % 2;
      loop.push(madeUp(BLOCK_ROWS, nominal, shift, random));
    } while (loop.rows() < ROWS && System.nanoTime() < deadline);
    pipeline.release();
  }

  private static Block madeUp(int rows, boolean[] nominal, double shift, Random random) {
    double[] values = new double[rows * nominal.length];
    for (int i = 0; i < values.length; i++) {
      double value = 3 * random.nextDouble() - 1.5 + shift;
      values[i] = !nominal[i % nominal.length] ? value : value > 0 ? 1 : 0;
    }
    double[] labels = new double[rows];
    Arrays.setAll(labels, row -> values[row * nominal.length] > shift / 2 ? 1 : 0);
    return Block.of(values, nominal.length).withLabels(labels);
  }
}
