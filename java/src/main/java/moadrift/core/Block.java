package moadrift.core;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Consecutive rows of features, with optional columns of one value per row.
 *
 * <p>Nobody writes to a block's arrays, so slices share {@code values} and may be kept. A missing
 * value or label is NaN, and a nominal one is its index. An absent column is null.
 *
 * @param values row after row; this block's first row starts at {@code offset}
 */
public record Block(
    double[] values, int offset, int width, int size,
    double[] labels, double[] predictions, double[] confidences) implements Serializable {

  public static Block of(double[] values, int width) {
    return new Block(values, 0, width, values.length / width, null, null, null);
  }

  /** Copies the features, and the labels and predictions where there are any, into one block. */
  public static Block join(List<Block> parts) {
    Block first = parts.get(0);
    int size = parts.stream().mapToInt(Block::size).sum();
    double[] values = new double[Math.multiplyExact(size, first.width)];
    double[] labels = first.labels == null ? null : new double[size];
    double[] predictions = first.predictions == null ? null : new double[size];
    int row = 0;
    for (Block part : parts) {
      System.arraycopy(part.values, part.offset, values, row * part.width, part.size * part.width);
      if (labels != null) {
        System.arraycopy(part.labels, 0, labels, row, part.size);
      }
      if (predictions != null) {
        System.arraycopy(part.predictions, 0, predictions, row, part.size);
      }
      row += part.size;
    }
    return new Block(values, 0, first.width, size, labels, predictions, null);
  }

  public double value(int row, int feature) {
    return values[offset + row * width + feature];
  }

  public Block slice(int from, int to) {
    if (from == 0 && to == size) {
      return this;
    }
    return new Block(values, offset + from * width, width, to - from,
        cut(labels, from, to), cut(predictions, from, to), cut(confidences, from, to));
  }

  public Block head(int rows) {
    return slice(0, Math.min(rows, size));
  }

  public Block tail(int rows) {
    return slice(Math.max(0, size - rows), size);
  }

  public Block skip(int rows) {
    return slice(rows, size);
  }

  /** Copies the chosen rows with their labels. */
  public Block select(IntPredicate chosen) {
    int[] rows = IntStream.range(0, size).filter(chosen).toArray();
    double[] kept = new double[rows.length * width];
    for (int i = 0; i < rows.length; i++) {
      System.arraycopy(values, offset + rows[i] * width, kept, i * width, width);
    }
    return of(kept, width).withLabels(Arrays.stream(rows).mapToDouble(i -> labels[i]).toArray());
  }

  /** The rows whose label is known. */
  public Block labelled() {
    return select(row -> !Double.isNaN(labels[row]));
  }

  public Block features() {
    return new Block(values, offset, width, size, null, null, null);
  }

  public Block withLabels(double[] newLabels) {
    return new Block(values, offset, width, size, newLabels, predictions, confidences);
  }

  public Block withPredictions(double[] newPredictions, double[] newConfidences) {
    return new Block(values, offset, width, size, labels, newPredictions, newConfidences);
  }

  private static double[] cut(double[] column, int from, int to) {
    return column == null ? null : Arrays.copyOfRange(column, from, to);
  }
}
