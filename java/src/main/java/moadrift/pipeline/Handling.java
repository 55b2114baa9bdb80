package moadrift.pipeline;

import java.io.Serializable;
import moadrift.core.Alarm;
import moadrift.core.Block;
import moadrift.loop.Labels;
import moadrift.loop.Outbox;

/** Decides when the model is refitted, and on what. Rows count from the stream's first. */
public interface Handling extends Serializable {
  void start(Block training);

  /** Sees rows that have just been predicted. */
  void observe(Block rows);

  void alarm(Alarm alarm);

  /** The number of rows after which it wants to act; {@link Long#MAX_VALUE} for never. */
  long due();

  /** Returns the rows to refit on, or null after requesting labels for them. */
  Block act(Outbox outbox);

  /** Returns the rows to refit on, or null. */
  Block receive(Labels labels);

  /** How far back its requests reach. */
  int reach();
}
