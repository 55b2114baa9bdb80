package moadrift.stats.space;

import java.io.Serializable;
import java.util.Arrays;

/** Rows on {@link Exact}'s grid, laid out so that their distances from another row vectorise. */
public final class GridPoints implements Serializable {
  private static final long serialVersionUID = 1L;

  private final double[][] columns;
  private final double[] squares;

  public GridPoints(double[][] rows) {
    columns = Exact.transposed(rows, rows[0].length);
    squares = new double[rows.length];
    Arrays.setAll(squares, row -> Exact.dot(rows[row], rows[row]));
  }

  public void set(int point, double[] row) {
    for (int column = 0; column < row.length; column++) {
      columns[column][point] = row[column];
    }
    squares[point] = Exact.dot(row, row);
  }

  public double[][] squaredDistances(double[][] rows) {
    return squaredDistances(rows, squares.length);
  }

  /** Of each row, from the first {@code count} points. */
  public double[][] squaredDistances(double[][] rows, int count) {
    double[][] distances = Exact.times(rows, columns, count);
    for (int row = 0; row < rows.length; row++) {
      fromProducts(distances[row], Exact.dot(rows[row], rows[row]));
    }
    return distances;
  }

  private void fromProducts(double[] products, double own) {
    for (int i = 0; i < products.length; i++) {
      products[i] = own + squares[i] - 2 * products[i];
    }
  }
}
