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
    blocks.add(block);
    size += block.size();
    while (size - blocks.getFirst().size() >= capacity) {
      size -= blocks.removeFirst().size();
    }
  }

  public Block all() {
    List<Block> parts = new ArrayList<>(blocks);
    parts.set(0, parts.get(0).skip(Math.max(0, size - capacity)));
    return Block.join(parts);
  }
}
