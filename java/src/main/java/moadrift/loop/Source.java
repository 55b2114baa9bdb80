package moadrift.loop;

import moadrift.core.Block;

/** A labelled stream, read once. */
public interface Source {
  /** One flag per feature. */
  boolean[] nominal();

  /** Whether the class column holds plain numbers, which might not be classes at all. */
  boolean numericClass();

  /** The next 1 to {@code rows} rows with their labels, or null at the end. */
  Block next(int rows);

  /** The share read so far; negative if unknown. */
  double progress();

  /** Names the stream in messages. */
  String name();

  /** Names the place of a label of the latest block in messages. */
  String whereIsLabel(int row);
}
