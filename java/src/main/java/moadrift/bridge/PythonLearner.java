package moadrift.bridge;

import java.util.Arrays;
import moadrift.core.Block;
import moadrift.core.Learner;
import moadrift.core.Model;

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
    public void release() {
      handle.run(Python.Port::release);
    }
  }

  @Override
  public Model fit(Block rows, int seed, double size) {
    return new PythonModel(
        new Handle<>(handle.call(port -> port.fit(SharedBlock.send(rows), seed, size))));
  }
}
