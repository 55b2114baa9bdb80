package moadrift.stats.space;

import java.io.Serializable;
import java.util.Arrays;
import moadrift.core.Block;

/**
 * Rows laid out by feature, so that their distances from one point vectorise while each sum keeps
 * the order that Python's twin has. A nominal mismatch counts 1.
 */
public final class Points implements Serializable {
  private static final long serialVersionUID = 1L;

  private final double[][] columns;
  private final boolean[] nominal;

  public Points(Block rows, boolean[] nominal) {
    this.nominal = nominal;
    columns = new double[rows.width()][];
    Arrays.setAll(columns, rows::column);
  }

  public int size() {
    return columns[0].length;
  }

  /** Writes each point's squared distance from a row of another block. */
  public void squaredDistances(Block others, int row, double[] squares) {
    Arrays.fill(squares, 0);
    for (int feature = 0; feature < columns.length; feature++) {
      double[] column = columns[feature];
      double other = others.value(row, feature);
      if (nominal[feature]) {
        for (int i = 0; i < column.length; i++) {
          squares[i] += Math.min(1, (column[i] - other) * (column[i] - other));
        }
      } else {
        for (int i = 0; i < column.length; i++) {
          squares[i] += (column[i] - other) * (column[i] - other);
        }
      }
    }
  }

  /** The {@code count} points nearest to each row, nearest first; ties go to the earlier one. */
  public int[][] nearest(Block rows, int count) {
    int[][] nearest = new int[rows.size()][count];
    double[] squares = new double[size()];
    for (int row = 0; row < rows.size(); row++) {
      squaredDistances(rows, row, squares);
      int[] best = nearest[row];
      for (int point = 0; point < squares.length; point++) {
        int place = Math.min(point, count);
        for (; place > 0 && squares[point] < squares[best[place - 1]]; place--) {
          if (place < count) {
            best[place] = best[place - 1];
          }
        }
        if (place < count) {
          best[place] = point;
        }
      }
    }
    return nearest;
  }
}
