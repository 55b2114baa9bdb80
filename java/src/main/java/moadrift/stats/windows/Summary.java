package moadrift.stats.windows;

import java.io.Serializable;
import moadrift.stats.space.Exact;

/** What encoded rows add up to: a histogram for each column, a score's sum, or sums of products. */
public final class Summary implements Serializable {
  private static final long serialVersionUID = 1L;

  private final double[][] columns;
  private double rows;

  Summary(int width, int bins) {
    columns = new double[width][bins];
  }

  Summary(double[][] columns, double rows) {
    this.columns = columns;
    this.rows = rows;
  }

  void multiply(double[] values, double weight) {
    rows += weight;
    for (int column = 0; column < columns.length; column++) {
      Exact.add(columns[column], weight * values[column], values);
    }
  }

  void count(double[] bins, double weight) {
    rows += weight;
    for (int column = 0; column < columns.length; column++) {
      columns[column][(int) bins[column]] += weight;
    }
  }

  void sum(double score, double weight) {
    rows += weight;
    columns[0][0] += weight * score;
  }

  /** Gives this summary and a multiple of another. */
  Summary plus(double weight, Summary other) {
    Summary sum = new Summary(columns.length, columns[0].length);
    sum.rows = rows + weight * other.rows;
    for (int column = 0; column < columns.length; column++) {
      for (int bin = 0; bin < columns[column].length; bin++) {
        sum.columns[column][bin] = columns[column][bin] + weight * other.columns[column][bin];
      }
    }
    return sum;
  }

  Summary times(double weight) {
    return new Summary(columns.length, columns[0].length).plus(weight, this);
  }

  public int width() {
    return columns.length;
  }

  public double rows() {
    return rows;
  }

  public double[] counts(int column) {
    return columns[column];
  }

  public double mean() {
    return columns[0][0] / rows;
  }
}
