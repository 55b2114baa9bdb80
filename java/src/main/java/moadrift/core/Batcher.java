package moadrift.core;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Cuts a stream into consecutive batches of one size. */
public final class Batcher implements Serializable {
  private static final long serialVersionUID = 1L;

  private final int size;
  private final List<Block> parts = new ArrayList<>();
  private int gathered;

  public Batcher(int size) {
    this.size = size;
  }

  public int missing() {
    return size - gathered;
  }

  public void clear() {
    parts.clear();
    gathered = 0;
  }

  /**
   * Tests each batch that the block completes, up to the first alarm. The alarm's row becomes that
   * batch's last.
   */
  public Alarm scan(Block block, Function<Block, Alarm> test) {
    for (int done = 0; done < block.size();) {
      Block part = block.slice(done, Math.min(block.size(), done + missing()));
      done += part.size();
      gathered += part.size();
      parts.add(part);
      if (gathered == size) {
        Block batch = parts.size() == 1 ? part : Block.join(parts);
        clear();
        Alarm alarm = test.apply(batch);
        if (alarm != null) {
          return alarm.after(done - 1 - alarm.row());
        }
      }
    }
    return null;
  }
}
