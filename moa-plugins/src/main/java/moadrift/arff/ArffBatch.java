package moadrift.arff;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import weka.core.Attribute;
import weka.core.Instance;

/**
 * Rows of every column, for Python.
 *
 * @param values column after column, as Weka codes them
 * @param texts for each string column its values, and otherwise null
 */
public record ArffBatch(double[] values, String[][] texts, long[] lines, boolean weighted) {
  /** Waits for one row, then takes those that have arrived. Returns null at the end. */
  public static ArffBatch read(ArffRows rows, int most) {
    List<Attribute> attributes = Collections.list(rows.header().enumerateAttributes());
    int[] textColumns =
        attributes.stream().filter(Attribute::isString).mapToInt(Attribute::index).toArray();
    String[][] texts = new String[attributes.size()][];
    for (int column : textColumns) {
      texts[column] = new String[most];
    }
    List<double[]> read = new ArrayList<>();
    long[] lines = new long[most];
    boolean weighted = false;
    for (Instance row = rows.next(); row != null;) {
      for (int column : textColumns) {
        // A sparse row that leaves a string out has no value to show.
        boolean absent = row.isMissing(column) || row.attribute(column).numValues() == 0;
        texts[column][read.size()] = absent ? null : row.stringValue(column);
      }
      lines[read.size()] = rows.line();
      weighted |= row.weight() != 1;
      read.add(row.toDoubleArray());
      row = read.size() < most && rows.ready() ? rows.next() : null;
    }
    return read.isEmpty() ? null
        : new ArffBatch(byColumn(read), texts, Arrays.copyOf(lines, read.size()), weighted);
  }

  private static double[] byColumn(List<double[]> rows) {
    int size = rows.size();
    double[] values = new double[size * rows.get(0).length];
    for (int row = 0; row < size; row++) {
      double[] cells = rows.get(row);
      for (int column = 0; column < cells.length; column++) {
        values[column * size + row] = cells[column];
      }
    }
    return values;
  }
}
