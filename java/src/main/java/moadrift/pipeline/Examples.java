package moadrift.pipeline;

import java.io.Serializable;
import moadrift.core.Block;
import moadrift.core.Limits;

/** The latest labelled rows, in the stream's order whatever the order of their labels. */
public final class Examples implements Serializable {
  private static final long serialVersionUID = 1L;

  private final int width;
  private final double[] values;
  private final double[] labels;
  private final long[] rows;
  private int oldest;
  private int size;

  public Examples(int capacity, Block training) {
    width = training.width();
    Limits.checkKept(capacity, width);
    values = new double[capacity * width];
    labels = new double[capacity];
    rows = new long[capacity];
    for (int row = 0; row < training.size(); row++) {
      add(training.features().skip(row), training.labels()[row]);
    }
  }

  /** Copies a block's first row; false if its label is missing or known, or it is too old. */
  public boolean add(Block row, double label) {
    int place = size;
    while (place > 0 && rows[slot(place - 1)] >= row.first()) {
      place--;
    }
    boolean known = place < size && rows[slot(place)] == row.first();
    if (Double.isNaN(label) || known || place == 0 && size == rows.length) {
      return false;
    }
    if (size == rows.length) {
      dropOldest();
      place--;
    }
    for (int later = size++; later > place; later--) {
      int from = slot(later - 1);
      put(slot(later), values, from * width, labels[from], rows[from]);
    }
    put(slot(place), row.values(), row.offset(), label, row.first());
    return true;
  }

  /** Never forgets the latest. */
  public void forgetBefore(long row) {
    while (size > 1 && rows[oldest] < row) {
      dropOldest();
    }
  }

  /** How many it has of that row and later ones. */
  public int countFrom(long row) {
    int count = 0;
    while (count < size && rows[slot(size - 1 - count)] >= row) {
      count++;
    }
    return count;
  }

  public Block latest(int most) {
    int count = Math.min(most, size);
    double[] kept = new double[count * width];
    double[] keptLabels = new double[count];
    for (int i = 0; i < count; i++) {
      int slot = slot(size - count + i);
      System.arraycopy(values, slot * width, kept, i * width, width);
      keptLabels[i] = labels[slot];
    }
    return Block.of(kept, width).withLabels(keptLabels).at(rows[slot(size - count)]);
  }

  private void put(int slot, double[] source, int offset, double label, long row) {
    System.arraycopy(source, offset, values, slot * width, width);
    labels[slot] = label;
    rows[slot] = row;
  }

  private void dropOldest() {
    oldest = slot(1);
    size--;
  }

  private int slot(int place) {
    return (oldest + place) % rows.length;
  }
}
