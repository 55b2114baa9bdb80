package moadrift.loop;

import java.io.Serializable;

/**
 * The answer to a request: the labels of its rows, counted from the stream's first.
 *
 * @param values NaN where a row has no label, or none yet
 * @param last false if a fuller answer to the same request may follow
 * @param offered whether nobody asked for them
 */
public record Labels(long[] rows, double[] values, boolean last, boolean offered)
    implements Serializable {
  public Labels(long[] rows, double[] values, boolean last) {
    this(rows, values, last, false);
  }
}
