package moadrift.arff;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import weka.core.Attribute;
import weka.core.Instance;

/**
 * Rows of every column, for Python.
 *
 * @param values row after row, as Weka codes them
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
    int width = attributes.size();
    double[] values = new double[most * width];
    int size = 0;
    long[] lines = new long[most];
    boolean weighted = false;
    for (Instance row = rows.next(); row != null;) {
      for (int column : textColumns) {
        // A sparse row that leaves a string out has no value to show.
        boolean absent = row.isMissing(column) || row.attribute(column).numValues() == 0;
        texts[column][size] = absent ? null : row.stringValue(column);
      }
      lines[size] = rows.line();
      weighted |= row.weight() != 1;
      for (int i = 0; i < row.numValues(); i++) {
        values[size * width + row.index(i)] = row.valueSparse(i);
      }
      row = ++size < most && rows.ready() ? rows.next() : null;
    }
    return size == 0 ? null : new ArffBatch(
        Arrays.copyOf(values, size * width), texts, Arrays.copyOf(lines, size), weighted);
  }
}
