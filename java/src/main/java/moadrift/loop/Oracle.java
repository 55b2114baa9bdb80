package moadrift.loop;

import java.io.Serializable;
import java.util.Arrays;

/** Holds the recent labels, gives them out only for predicted rows, and counts each row once. */
final class Oracle implements Serializable {
  private static final long serialVersionUID = 1L;

  private final int reach;
  private double[] labels = new double[0];
  private boolean[] given = new boolean[0];
  private long known;
  private long requested;

  /** The training labels were handed over at the start, so they are never counted. */
  Oracle(double[] trainingLabels, int reach) {
    this.reach = reach;
    reveal(trainingLabels);
    Arrays.fill(given, true);
  }

  /** Adds the labels of rows that have just been predicted. */
  void reveal(double[] newLabels) {
    if (reach + newLabels.length > labels.length) {
      grow(reach + 2 * newLabels.length);
    }
    for (double label : newLabels) {
      int slot = (int) (known++ % labels.length);
      labels[slot] = label;
      given[slot] = false;
    }
  }

  Labels answer(long[] rows) {
    double[] values = new double[rows.length];
    for (int i = 0; i < rows.length; i++) {
      if (rows[i] >= known) {
        throw new IllegalStateException(
            "the label of row " + rows[i] + " was requested before the row was predicted");
      }
      if (rows[i] < Math.max(0, known - labels.length)) {
        throw new IllegalStateException(
            "the label of row " + rows[i] + " was requested beyond the pipeline's reach");
      }
      int slot = (int) (rows[i] % labels.length);
      requested += given[slot] ? 0 : 1;
      given[slot] = true;
      values[i] = labels[slot];
    }
    return new Labels(rows, values);
  }

  long requested() {
    return requested;
  }

  private void grow(int capacity) {
    double[] moreLabels = new double[capacity];
    boolean[] moreGiven = new boolean[capacity];
    Arrays.fill(moreLabels, Double.NaN);
    for (long row = Math.max(0, known - labels.length); row < known; row++) {
      moreLabels[(int) (row % capacity)] = labels[(int) (row % labels.length)];
      moreGiven[(int) (row % capacity)] = given[(int) (row % labels.length)];
    }
    labels = moreLabels;
    given = moreGiven;
  }
}
