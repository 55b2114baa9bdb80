package moadrift.stats.multiscale;

import java.io.Serializable;
import java.util.Arrays;
import moadrift.core.Block;

/** The latest rows of a stream, in a buffer that grows with them. */
public final class History implements Serializable {
  private static final long serialVersionUID = 1L;

  private int kept;
  private int size;
  private double[][] buffer = new double[0][];

  public History(int kept) {
    this.kept = kept;
  }

  public void add(Block block, int row) {
    if (size == buffer.length) {
      int dropped = Math.max(0, size - kept);
      size -= dropped;
      double[][] old = buffer;
      buffer = new double[size * 3 / 2 + 2][];
      // The dropped rows' arrays are used again.
      Arrays.setAll(buffer,
          i -> i < old.length ? old[(i + dropped) % old.length] : new double[block.width()]);
    }
    int width = block.width();
    System.arraycopy(block.values(), block.offset() + row * width, buffer[size++], 0, width);
  }

  /** Gives the row that came {@code back} rows before the latest. */
  public double[] row(int back) {
    return buffer[size - 1 - back];
  }

  public double[][] latest(int count) {
    return Arrays.copyOfRange(buffer, Math.max(0, size - count), size);
  }

  public int size() {
    return size;
  }

  public void clear() {
    size = 0;
  }

  /** Gives how many rows it keeps at least. */
  public int kept() {
    return kept;
  }

  public void keep(int rows) {
    kept = rows;
  }
}
