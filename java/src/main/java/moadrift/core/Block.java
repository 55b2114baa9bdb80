package moadrift.core;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Consecutive rows of features, with optional columns of one value per row.
 *
 * <p>Nobody writes to a block's arrays, so slices share {@code values} and may be kept. A missing
 * value or label is NaN, and a nominal one is its index. An absent column is null.
 *
 * @param values row after row; this block's first row starts at {@code offset}
 * @param first inside the loop, the first row's number in the stream
 */
public record Block(
    double[] values, int offset, int width, int size, long first,
    double[] labels, double[] predictions, double[] confidences) implements Serializable {

  public static Block of(double[] values, int width) {
    return new Block(values, 0, width, values.length / width, 0, null, null, null);
  }

  public static Block of(double[][] rows) {
    int width = rows[0].length;
    double[] values = new double[rows.length * width];
    for (int row = 0; row < rows.length; row++) {
      System.arraycopy(rows[row], 0, values, row * width, width);
    }
    return of(values, width);
  }

  /** Copies the parts into one block. */
  public static Block join(List<Block> parts) {
    Block head = parts.get(0);
    int size = parts.stream().mapToInt(Block::size).sum();
    double[] values = new double[Math.multiplyExact(size, head.width)];
    int row = 0;
    for (Block part : parts) {
      System.arraycopy(part.values, part.offset, values, row * part.width, part.size * part.width);
      row += part.size;
    }
    return new Block(values, 0, head.width, size, head.first, joined(parts, Block::labels),
        joined(parts, Block::predictions), joined(parts, Block::confidences));
  }

  public double value(int row, int feature) {
    return values[offset + row * width + feature];
  }

  public double[] row(int row) {
    return Arrays.copyOfRange(values, offset + row * width, offset + (row + 1) * width);
  }

  public double[] column(int feature) {
    double[] column = new double[size];
    for (int row = 0; row < size; row++) {
      column[row] = value(row, feature);
    }
    return column;
  }

  /** Copies the given features. */
  public Block columns(int... features) {
    double[] kept = new double[size * features.length];
    for (int row = 0, at = 0; row < size; row++) {
      for (int feature : features) {
        kept[at++] = value(row, feature);
      }
    }
    return of(kept, features.length);
  }

  public Block slice(int from, int to) {
    if (from == 0 && to == size) {
      return this;
    }
    return new Block(values, offset + from * width, width, to - from, first + from,
        cut(labels, from, to), cut(predictions, from, to), cut(confidences, from, to));
  }

  /** The same rows, copied if they would otherwise keep a larger block's values alive. */
  public Block compact() {
    return values.length == size * width ? this : join(List.of(this));
  }

  private Object writeReplace() {
    return compact();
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

  /** Copies the given rows, with their labels if there are any. */
  public Block select(int[] rows) {
    double[] kept = new double[rows.length * width];
    for (int i = 0; i < rows.length; i++) {
      System.arraycopy(values, offset + rows[i] * width, kept, i * width, width);
    }
    return of(kept, width).at(first)
        .withLabels(labels == null ? null : Arrays.stream(rows).mapToDouble(i -> labels[i])
        .toArray());
  }

  public Block select(IntPredicate chosen) {
    return select(IntStream.range(0, size).filter(chosen).toArray());
  }

  /** The rows with at most so many columns, copied if they had more. */
  public Block firstColumns(int count) {
    if (count >= width) {
      return this;
    }
    double[] kept = new double[size * count];
    for (int row = 0; row < size; row++) {
      System.arraycopy(values, offset + row * width, kept, row * count, count);
    }
    return new Block(kept, 0, count, size, first, labels, predictions, confidences);
  }

  /** The rows whose label is known. */
  public Block labelled() {
    return select(row -> !Double.isNaN(labels[row]));
  }

  /** The distinct labels, in order. */
  public double[] classes() {
    return Arrays.stream(labels).filter(label -> !Double.isNaN(label)).distinct().sorted()
        .toArray();
  }

  /** Each label's place among the classes; -1 if it is missing. */
  public int[] classIndices(double[] classes) {
    return Arrays.stream(labels).mapToInt(x -> Math.max(-1, Arrays.binarySearch(classes, x)))
        .toArray();
  }

  public Block features() {
    return new Block(values, offset, width, size, first, null, null, null);
  }

  public Block at(long row) {
    return new Block(values, offset, width, size, row, labels, predictions, confidences);
  }

  public Block withLabels(double[] newLabels) {
    return new Block(values, offset, width, size, first, newLabels, predictions, confidences);
  }

  public Block withPredictions(double[] newPredictions, double[] newConfidences) {
    return new Block(values, offset, width, size, first, labels, newPredictions, newConfidences);
  }

  private static double[] cut(double[] column, int from, int to) {
    return column == null ? null : Arrays.copyOfRange(column, from, to);
  }

  private static double[] joined(List<Block> parts, Function<Block, double[]> column) {
    return column.apply(parts.get(0)) == null
        ? null : parts.stream().map(column).flatMapToDouble(Arrays::stream).toArray();
  }
}
