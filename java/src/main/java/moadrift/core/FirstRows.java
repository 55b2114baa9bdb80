package moadrift.core;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Gathers a stream's first rows, for a detector that was given no reference. */
public final class FirstRows implements Serializable {
  private static final long serialVersionUID = 1L;

  private final List<Block> parts = new ArrayList<>();
  private int missing;

  public FirstRows(int count) {
    missing = count;
  }

  /** Returns how many of the block's rows it took, and hands over all of them once complete. */
  public int gather(Block block, Consumer<Block> whenComplete) {
    Block part = block.head(missing);
    parts.add(part);
    missing -= part.size();
    if (missing == 0) {
      whenComplete.accept(Block.join(parts));
      parts.clear();
    }
    return part.size();
  }
}
