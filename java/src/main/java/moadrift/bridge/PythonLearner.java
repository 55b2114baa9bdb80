package moadrift.bridge;

import java.nio.DoubleBuffer;
import java.util.Arrays;
import moadrift.core.Block;
import moadrift.core.Forecast;
import moadrift.core.Goal;
import moadrift.core.Learner;
import moadrift.core.Model;
import moadrift.core.OnlineLearner.OnlineModel;
import moadrift.core.Probabilities;

/** A Python learner, as Java code uses it. */
public record PythonLearner(Handle<Python.LearnerPort> handle) implements Learner {
  /** A Python model, as Java code uses it. */
  public record PythonModel(Handle<Python.ModelPort> handle) implements OnlineModel {
    /** Only a model of {@link PythonLearner#fitOnline} can, and it takes no weights. */
    @Override
    public void learn(Block rows, double[] weights) {
      handle.run(port -> port.learn(SharedBlock.send(rows)));
    }

    @Override
    public Block predict(Block rows, boolean withConfidence) {
      double[] answer = handle.call(port -> port.predict(SharedBlock.send(rows), withConfidence));
      return rows.withPredictions(Arrays.copyOf(answer, rows.size()),
          withConfidence ? Arrays.copyOfRange(answer, rows.size(), answer.length) : null);
    }

    @Override
    public Forecast forecast(Block rows) {
      DoubleBuffer answer = DoubleBuffer.wrap(handle.call(x -> x.forecast(SharedBlock.send(rows))));
      double[] classes = new double[(int) answer.get()];
      double[] predictions = new double[rows.size()];
      double[][] probabilities = new double[rows.size()][classes.length];
      answer.get(classes).get(predictions);
      Arrays.stream(probabilities).forEach(answer::get);
      return new Forecast(predictions, new Probabilities(classes, probabilities));
    }

    @Override
    public Goal goal(double[] classes) {
      Goal own = handle.call(port -> port.goal(classes));
      return own != null ? own : OnlineModel.super.goal(classes);
    }

    @Override
    public double score(double[] labels, Forecast forecast) {
      return handle.call(x -> x.score(labels, forecast.predictions(), forecast.probabilities()));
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
  public OnlineModel fitOnline(Block rows, int seed) {
    return new PythonModel(
        new Handle<>(handle.call(port -> port.fitOnline(SharedBlock.send(rows), seed))));
  }

  @Override
  public boolean regresses() {
    return handle.port().regresses();
  }

  @Override
  public Model refit(Block rows, int seed, double size) {
    Python.ModelPort model = handle.call(port -> port.refit(SharedBlock.send(rows), seed, size));
    return model == null ? null : new PythonModel(new Handle<>(model));
  }
}
