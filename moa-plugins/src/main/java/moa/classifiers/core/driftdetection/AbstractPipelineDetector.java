package moa.classifiers.core.driftdetection;

import java.util.function.Function;
import moadrift.core.Alarm;
import moadrift.core.Block;
import moadrift.core.Detector;
import moadrift.core.InputException;
import moadrift.core.Setting;
import moadrift.loop.Pipeline;
import moadrift.loop.Stopwatch;

/** A method that brings its own model and handling, and so is a whole pipeline. */
public abstract class AbstractPipelineDetector extends AbstractRowChangeDetector
    implements Pipeline {
  private static final long serialVersionUID = 1L;

  protected final Stopwatch stopwatch = new Stopwatch();

  @Override
  public final Pipeline pipeline(Function<Detector, Pipeline> usual, Setting setting) {
    start(setting);
    return this;
  }

  @Override
  public final Alarm scan(Block block) {
    throw new InputException("%s trains a model of its own: use it in EvaluateUnsupervisedDrift or"
        + " UnsupervisedDriftClassifier", getClass().getSimpleName());
  }

  @Override
  public final Stopwatch stopwatch() {
    return stopwatch;
  }

  @Override
  public final Detector detector() {
    return this;
  }

  @Override
  public void release() {}
}
