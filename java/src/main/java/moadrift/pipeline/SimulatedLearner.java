package moadrift.pipeline;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import moadrift.core.Block;
import moadrift.core.Learner;
import moadrift.core.Model;
import moadrift.stats.Rng;

/**
 * A stand-in for a model, for studying detectors without training anything (Werner et al. 2023,
 * section 5.5.2). It is told the true labels and gets a set share of them right. It is the one
 * model that sees labels uncounted, so results mark it as simulated.
 */
public final class SimulatedLearner implements Learner {
  private static final long serialVersionUID = 1L;

  /** The drops apply in full to a model all of whose training rows precede the latest change. */
  public record Behaviour(double accuracy, double accuracyDrop, double confidence,
      double confidenceDrop, double predictMicros, double fitMillis, long[] changes)
      implements Serializable {}

  private final Behaviour behaviour;
  private final TreeMap<Long, double[]> truth = new TreeMap<>();
  private final int memory;
  private long labelledRows;

  /** It remembers the labels of this many rows before the latest block. */
  public SimulatedLearner(Behaviour behaviour, int memory) {
    this.behaviour = behaviour;
    this.memory = memory;
  }

  /** Takes the labels of the stream's next block. */
  public void tell(double[] labels) {
    truth.headMap(Objects.requireNonNullElse(truth.floorKey(labelledRows - memory), 0L)).clear();
    truth.put(labelledRows, labels);
    labelledRows += labels.length;
  }

  @Override
  public Model fit(Block rows, int seed, double size) {
    spend(1e6 * size * behaviour.fitMillis);
    return new Simulated(this, rows.classes(), rows.first(), rows.size(), seed, size);
  }

  private static void spend(double nanos) {
    for (long end = System.nanoTime() + (long) nanos; System.nanoTime() < end;) {
      Thread.onSpinWait();
    }
  }

  private double label(long row) {
    Map.Entry<Long, double[]> block = truth.floorEntry(row);
    return block == null ? Double.NaN : block.getValue()[(int) (row - block.getKey())];
  }

  private record Simulated(
      SimulatedLearner learner, double[] classes, long from, int rows, int seed, double size)
      implements Model {

    @Override
    public Block predict(Block block, boolean withConfidence) {
      Behaviour is = learner.behaviour;
      spend(1e3 * size * is.predictMicros * block.size());
      double[] predictions = new double[block.size()];
      double[] confidences = new double[block.size()];
      for (int i = 0; i < block.size(); i++) {
        long row = block.first() + i;
        // Seeded by the row, so that no block size changes a prediction.
        Rng rng = new Rng(row << 32 ^ seed);
        double stale = staleness(row);
        double label = learner.label(row);
        boolean right = rng.uniform() < is.accuracy - stale * is.accuracyDrop;
        predictions[i] = right && !Double.isNaN(label) ? label : another(label, rng);
        double mean = is.confidence - stale * is.confidenceDrop;
        confidences[i] = mean + Math.min(mean, 1 - mean) * (2 * rng.uniform() - 1);
      }
      return block.withPredictions(predictions, withConfidence ? confidences : null);
    }

    /** The share of its training rows that precede the latest change. */
    private double staleness(long row) {
      long latest = 0;
      for (long change : learner.behaviour.changes) {
        latest = change <= row ? Math.max(latest, change) : latest;
      }
      return Math.max(0, Math.min(1, (double) (latest - from) / rows));
    }

    private double another(double label, Rng rng) {
      int own = Arrays.binarySearch(classes, label);
      return own < 0 || classes.length == 1 ? classes[rng.below(classes.length)]
          : classes[(own + 1 + rng.below(classes.length - 1)) % classes.length];
    }
  }
}
