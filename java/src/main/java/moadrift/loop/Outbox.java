package moadrift.loop;

import java.util.stream.LongStream;
import moadrift.core.Alarm;

/** Where a pipeline leaves its messages. Rows count from the stream's first. */
public interface Outbox {
  void alarm(Alarm alarm);

  /** Asks for the labels of rows that have been predicted. Each request gets one last answer. */
  void request(long[] rows);

  default void request(long from, long to) {
    request(LongStream.range(from, to).toArray());
  }

  void refitted();
}
