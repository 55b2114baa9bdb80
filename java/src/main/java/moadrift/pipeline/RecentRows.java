package moadrift.pipeline;

import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import moadrift.core.Block;

/** The latest rows of a stream, kept as the blocks they came in and copied only on demand. */
public final class RecentRows implements Serializable {
  private static final long serialVersionUID = 1L;

  private final int capacity;
  private final Deque<Block> blocks = new ArrayDeque<>();
  private int size;

  public RecentRows(int capacity) {
    this.capacity = capacity;
  }

  public void add(Block block) {
    blocks.add(block.tail(capacity));
    size += blocks.getLast().size();
    while (size - blocks.getFirst().size() >= capacity) {
      size -= blocks.removeFirst().size();
    }
  }

  public Block all() {
    return latest(capacity);
  }

  /** Copies at most so many of the latest rows. */
  public Block latest(int rows) {
    List<Block> parts = new ArrayList<>();
    int surplus = size - rows;
    for (Block block : blocks) {
      if (surplus < block.size()) {
        parts.add(block.skip(Math.max(0, surplus)));
      }
      surplus -= block.size();
    }
    return Block.join(parts);
  }
}
