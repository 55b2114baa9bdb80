package moa.classifiers.core.driftdetection;

import java.util.function.Function;
import moadrift.core.Alarm;
import moadrift.core.Detector;
import moadrift.core.Setting;
import moadrift.loop.Pipeline;

/** A change detector that watches whole rows. {@code input(double)} is a row of one feature. */
public interface RowChangeDetector extends ChangeDetector, Detector {
  void input(double[] row);

  /** Takes a row with what the model said of it, for detectors that watch a model. */
  void input(double[] row, double prediction, double confidence);

  /** The latest input's alarm, with its row counted from the first input; null if it had none. */
  Alarm getAlarm();

  /** The pipeline that evaluates this method. Methods with their own model bring their own. */
  default Pipeline pipeline(Function<Detector, Pipeline> usual, Setting setting) {
    return usual.apply(this);
  }

  @Override
  RowChangeDetector copy();
}
