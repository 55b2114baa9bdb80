package moadrift.loop;

import java.io.Serializable;
import moadrift.core.Block;
import moadrift.core.Detector;

/** A model with whatever keeps it current. After training, labels reach it only as answers. */
public interface Pipeline extends Serializable {
  /** Fits on the stream's first rows, some of whose labels may be missing. */
  void train(Block training);

  /** Shows the rows that the next advances will cover, for work that is cheaper in one piece. */
  default void prefetch(Block rows, EventSink events) {}

  /** Predicts and watches the first rows of a block, and stops where it needs labels to go on. */
  double[] advance(Block rows, EventSink events);

  void receive(Labels labels, EventSink events);

  /** Is told that the labels which came together have all been received. */
  default void afterLabels(EventSink events) {}

  /** Whether it can go on while requests are unanswered. */
  default boolean takesLateLabels() {
    return false;
  }

  /** What the current model says of the rows, leaving the pipeline as it was. */
  double[] peek(Block rows);

  /** How far behind the rows being predicted a request can reach. */
  int reach();

  Detector detector();

  /** The seconds in each role since training. */
  Stopwatch stopwatch();

  /** Says that the pipeline is done with; see {@link Model#release}. */
  void release();
}
