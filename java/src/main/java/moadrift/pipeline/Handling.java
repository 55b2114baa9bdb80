package moadrift.pipeline;

import java.io.Serializable;
import java.util.Map;
import moadrift.core.Alarm;
import moadrift.core.Block;
import moadrift.core.Setting;
import moadrift.loop.EventSink;
import moadrift.loop.Labels;

/**
 * An adaptation strategy. It owns the models, predicts with them, and decides which labels to
 * request and what to learn from them. Rows count from the stream's first.
 *
 * <p>One of its models is the watched one, whose predictions a detector may be shown. A handling
 * that only ever replaces that model extends {@link Refitting}.
 */
public interface Handling extends Serializable {
  /** Fits the first model on the stream's first rows, some of whose labels may be missing. */
  void start(Block training, Setting setting);

  /** The rows with the watched model's predictions. */
  Block watchedPredictions(Block rows, boolean withConfidence);

  /** Is told that probabilities will be wanted of the rows that the watched model predicts. */
  default void expectProbabilities() {}

  /** Whether the watched model stays the first one, so that the detector can run far ahead. */
  default boolean keepsWatchedModel() {
    return false;
  }

  /** Whether the watched model may change after any row, so that it cannot predict ahead. */
  default boolean learnsEachRow() {
    return false;
  }

  /** Takes an alarm, which comes before its row is predicted. */
  void alarm(Alarm alarm);

  /** The row before which the detector must stop, since the watched model may change there. */
  default long due() {
    return Long.MAX_VALUE;
  }

  /**
   * Predicts rows {@code from} to {@code to} of those that the detector has scanned, which hold the
   * watched model's predictions if it was shown them. It may stop early, to wait for a label.
   */
  double[] predict(Block scanned, int from, int to, EventSink events);

  /**
   * Requests labels or refits, if either is due after the rows predicted so far.
   *
   * @return the rows on which it refitted the watched model, or null
   */
  default Block act(EventSink events) {
    return null;
  }

  /** Takes the answer to a request, and returns as {@link #act} does. */
  Block receive(Labels labels, EventSink events);

  /** Takes labels that it did not ask for. */
  default void offer(Labels labels) {}

  /** Is told that the labels which came together have all been received. */
  default void afterLabels(EventSink events) {}

  /** What it would predict now, leaving it as it was. */
  double[] peek(Block rows);

  /** What predicts now: a list of {@code models} and, if several, the numbers that combine them. */
  Map<String, Object> serving();

  /** How far back its requests reach. */
  int reach();

  /** Releases its models. */
  void release();
}
