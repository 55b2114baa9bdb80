package moadrift.stats.tallies;

import java.io.Serializable;

/**
 * What a set of coded rows adds up to, for each column of codes. With cells, a code is a cell's
 * number and each cell is counted. With none, a code is a score, and a column holds their sum.
 */
public final class Tally implements Serializable {
  private static final long serialVersionUID = 1L;

  private final int cells;
  private final double[][] columns;
  private double rows;

  public Tally(int width, int cells) {
    this.cells = cells;
    columns = new double[width][Math.max(1, cells)];
  }

  public static Tally of(double[][] codes, int cells) {
    Tally tally = new Tally(codes[0].length, cells);
    for (double[] code : codes) {
      tally.add(code, 1);
    }
    return tally;
  }

  /** Bins of equal width from -0.5 to 0.5, in place. The outer two are open. */
  public static double[][] equalBins(double[][] scaled, int bins) {
    for (double[] row : scaled) {
      for (int i = 0; i < row.length; i++) {
        row[i] = Math.min(Math.max(Math.floor((row[i] + 0.5) * bins), 0), bins - 1);
      }
    }
    return scaled;
  }

  public void add(double[] code, double weight) {
    rows += weight;
    for (int column = 0; column < columns.length; column++) {
      if (cells > 0) {
        columns[column][(int) code[column]] += weight;
      } else {
        columns[column][0] += weight * code[column];
      }
    }
  }

  /** This tally and a multiple of another. */
  public Tally plus(double weight, Tally other) {
    Tally sum = new Tally(columns.length, cells);
    sum.rows = rows + weight * other.rows;
    for (int column = 0; column < columns.length; column++) {
      for (int cell = 0; cell < columns[column].length; cell++) {
        sum.columns[column][cell] = columns[column][cell] + weight * other.columns[column][cell];
      }
    }
    return sum;
  }

  public Tally times(double weight) {
    return new Tally(columns.length, cells).plus(weight, this);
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

  public double mean(int column) {
    return columns[column][0] / rows;
  }
}
