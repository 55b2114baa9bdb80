package moadrift.bridge;

import moadrift.core.Alarm;
import moadrift.core.Goal;
import moadrift.core.InputException;
import moadrift.core.Probabilities;
import moadrift.core.Setting;
import moadrift.core.Traits;
import moadrift.loop.EventSink;
import moadrift.loop.Stopwatch;

/** What the Python process that hosts this JVM provides. */
public final class Python {
  /** A Python object. */
  public interface Port {
    byte[] save();

    /** Lets Python free the object now. */
    void release();
  }

  /** A Python detector; see {@link Detector}. */
  public interface DetectorPort extends Port {
    Traits traits();

    void start(Setting setting);

    void learn(SharedBlock reference);

    Alarm scan(SharedBlock block);

    double statistic();

    double closeness();

    int rowsToNextTest();

    Alarm[] hindsight();

    double[][] explanation();

    DetectorPort copy();
  }

  /** A Python method with its own model; see {@link Pipeline}. */
  public interface PipelinePort extends DetectorPort {
    void train(SharedBlock training);

    double[] advance(SharedBlock rows, EventSink events, Stopwatch stopwatch);

    void receive(long[] rows, double[] labels, EventSink events, Stopwatch stopwatch);

    double[] peek(SharedBlock rows);

    int reach();
  }

  /** A Python learner; see {@link Learner}. */
  public interface LearnerPort extends Port {
    ModelPort fit(SharedBlock rows, int seed, double size);

    ModelPort refit(SharedBlock rows, int seed, double size);

    ModelPort fitOnline(SharedBlock rows, int seed);

    boolean regresses();
  }

  /** A Python model; see {@link Model}. */
  public interface ModelPort extends Port {
    /** The predictions, followed by the confidences if asked. */
    double[] predict(SharedBlock rows, boolean withConfidence);

    /** The number of classes, their codes, the predictions, and the probabilities row by row. */
    double[] forecast(SharedBlock rows);

    void learn(SharedBlock rows);

    Goal goal(double[] classes);

    double score(double[] labels, double[] predictions, Probabilities probabilities);
  }

  /** Makes Python objects. */
  public interface Host {
    DetectorPort detector(String spec);

    Port load(byte[] saved);
  }

  private static volatile Host host;

  private Python() {}

  public static void attach(Host newHost) {
    host = newHost;
  }

  public static Host host() {
    if (host == null) {
      throw new InputException("a Python detector needs MOA to run inside Python: start it with"
          + " `moadrift gui` or run_moa_task(), or choose the detector's Java twin");
    }
    return host;
  }
}
