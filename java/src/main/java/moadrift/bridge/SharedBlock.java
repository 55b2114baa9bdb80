package moadrift.bridge;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import moadrift.core.Block;

/** A block on its way between the languages. Its features lie in memory that both can address. */
public record SharedBlock(
    ByteBuffer values, int width, long first,
    double[] labels, double[] predictions, double[] confidences) {

  private static final ThreadLocal<Mirror> MIRROR = ThreadLocal.withInitial(Mirror::new);

  /** A copy of the latest block sent. Later slices of that block cross without another copy. */
  private static final class Mirror {
    private ByteBuffer bytes = ByteBuffer.allocateDirect(0);
    private double[] original;
    private int from;
    private int to;

    ByteBuffer show(double[] values, int start, int end) {
      if (values != original || start < from || end > to) {
        reserve(end - start);
        bytes.asDoubleBuffer().put(values, start, end - start);
        original = values;
        from = start;
        to = end;
      }
      return bytes.slice(Double.BYTES * (start - from), Double.BYTES * (end - start));
    }

    void reserve(int values) {
      if (bytes.capacity() < Double.BYTES * values) {
        bytes = ByteBuffer.allocateDirect(Double.BYTES * values).order(ByteOrder.nativeOrder());
        original = null;
      }
    }
  }

  /** Python's view of the features is valid until this thread sends another block. */
  public static SharedBlock send(Block block) {
    int end = block.offset() + block.size() * block.width();
    return new SharedBlock(MIRROR.get().show(block.values(), block.offset(), end),
        block.width(), block.first(), block.labels(), block.predictions(), block.confidences());
  }

  /** Copies rows out of Python's memory. */
  public static Block receive(ByteBuffer values, int rows, int width, long first,
      double[] labels, double[] predictions, double[] confidences) {
    double[] copy = new double[rows * width];
    values.order(ByteOrder.nativeOrder()).asDoubleBuffer().get(copy);
    return new Block(copy, 0, width, rows, first, labels, predictions, confidences);
  }
}
