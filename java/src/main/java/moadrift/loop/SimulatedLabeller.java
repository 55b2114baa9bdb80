package moadrift.loop;

import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;

/** Answers from the stream's own labels, only for predicted rows, and counts each row once. */
public final class SimulatedLabeller implements Labeller {
  private static final long serialVersionUID = 1L;

  private record Delayed(long due, Labels labels) implements Serializable {}

  private final int delay;
  private final Deque<Delayed> answers = new ArrayDeque<>();
  private final List<Long> unannounced = new ArrayList<>();
  private int reach;
  private double[] labels = new double[0];
  private boolean[] given = new boolean[0];
  private long known;
  private long requested;

  /** Each answer comes {@code delay} rows after its request. */
  public SimulatedLabeller(int delay) {
    this.delay = delay;
  }

  @Override
  public boolean late() {
    return delay > 0;
  }

  @Override
  public void start(double[] trainingLabels, int pipelineReach) {
    reach = pipelineReach;
    reveal(trainingLabels);
    Arrays.fill(given, true);
  }

  @Override
  public void reveal(double[] newLabels) {
    if (reach + newLabels.length > labels.length) {
      grow(reach + 2 * newLabels.length);
    }
    for (double label : newLabels) {
      int slot = (int) (known++ % labels.length);
      labels[slot] = label;
      given[slot] = false;
    }
  }

  @Override
  public void request(long[] rows) {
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
      if (!given[slot]) {
        given[slot] = true;
        unannounced.add(rows[i]);
        requested++;
      }
      values[i] = labels[slot];
    }
    answers.add(new Delayed(known + delay, new Labels(rows, values, true)));
  }

  @Override
  public long[] announce() {
    long[] rows = unannounced.stream().mapToLong(row -> row).toArray();
    unannounced.clear();
    return rows;
  }

  @Override
  public int rowsToNextAnswer() {
    return answers.isEmpty() ? Integer.MAX_VALUE : (int) (answers.peek().due - known);
  }

  @Override
  public Labels nextAnswer() {
    return rowsToNextAnswer() > 0 ? null : answers.remove().labels;
  }

  @Override
  public long requested() {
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
