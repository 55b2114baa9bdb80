package moadrift.bridge;

import java.util.Arrays;
import moadrift.core.Block;
import moadrift.core.Learner;
import moadrift.core.Model;
import moadrift.core.Probabilities;

/** A Python learner, as Java code uses it. */
public record PythonLearner(Handle<Python.LearnerPort> handle) implements Learner {
  private record PythonModel(Handle<Python.ModelPort> handle) implements Model {
    @Override
    public Block predict(Block rows, boolean withConfidence) {
      double[] answer = handle.call(port -> port.predict(SharedBlock.send(rows), withConfidence));
      return rows.withPredictions(Arrays.copyOf(answer, rows.size()),
          withConfidence ? Arrays.copyOfRange(answer, rows.size(), answer.length) : null);
    }

    @Override
    public Probabilities probabilities(Block rows) {
      return handle.call(port -> port.probabilities(SharedBlock.send(rows)));
    }

    @Override
    public void release() {
      handle.run(Python.Port::release);
    }
  }

  @Override
  public Model fit(Block rows, int seed, double size) {
    return new PythonModel(
        new Handle<>(handle.call(port -> port.fit(SharedBlock.send(rows), seed, size))));
  }

  @Override
  public Model refit(Block rows, int seed, double size) {
    Python.ModelPort model = handle.call(port -> port.refit(SharedBlock.send(rows), seed, size));
    return model == null ? null : new PythonModel(new Handle<>(model));
  }
}
