package moadrift.loop;

import java.util.stream.LongStream;
import moadrift.core.Alarm;
import moadrift.core.Probabilities;

/** Where a pipeline leaves its messages. Rows count from the stream's first. */
public interface EventSink {
  void alarm(Alarm alarm);

  /** Asks for the labels of rows that have been predicted. Each request gets one last answer. */
  void request(long[] rows);

  default void request(long from, long to) {
    request(LongStream.range(from, to).toArray());
  }

  /** Asks for the label of a row that was chosen for being doubtful, and so is not typical. */
  default void requestDoubtful(long row) {
    request(row, row + 1);
  }

  /** The earliest row whose label may yet be offered without a request. */
  default long earliestOffer() {
    return Long.MAX_VALUE;
  }

  void refitted();

  /** Whether class probabilities are to be computed, which costs most models a second pass. */
  default boolean wantsProbabilities() {
    return false;
  }

  /** Takes those of the rows that the present advance predicts. A pipeline may give none. */
  default void probabilities(Probabilities probabilities) {}
}
