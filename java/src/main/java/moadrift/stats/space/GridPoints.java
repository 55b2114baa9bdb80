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

  public double[] squaredDistances(double[] row) {
    return squaredDistances(row, squares.length);
  }

  /** From the first {@code count} points. */
  public double[] squaredDistances(double[] row, int count) {
    double[] distances = Exact.times(row, columns, count);
    double own = Exact.dot(row, row);
    for (int i = 0; i < distances.length; i++) {
      distances[i] = own + squares[i] - 2 * distances[i];
    }
    return distances;
  }
}
