package moadrift.stats.space;

import java.io.Serializable;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;
import moadrift.stats.Rows;
import moadrift.stats.Sorter;

/**
 * Links each row of a reference and a window to itself and its nearest rows of either. Rows as near
 * as the last neighbour are linked too, so that the order of the rows has no say.
 */
public class NeighbourGraph implements Serializable {
  private static final long serialVersionUID = 1L;

  private final int old;
  private final int neighbours;
  private final GridPoints points;
  private final double[][] distances;

  /** For each row, the rows that it links to. */
  private final int[][] links;
  private int[] incoming;

  public NeighbourGraph(double[][] reference, int window, int neighbours) {
    old = reference.length;
    double[][] rows = Rows.join(reference, new double[window][reference[0].length]);
    this.neighbours = Math.min(neighbours, rows.length - 1);
    points = new GridPoints(rows);
    double[][] within = points.squaredDistances(reference, old);
    distances = new double[rows.length][];
    for (int row = 0; row < old; row++) {
      distances[row] = Arrays.copyOf(within[row], rows.length);
    }
    links = new int[rows.length][];
  }

  public int size() {
    return links.length;
  }

  /** Counts the reference's rows, which come first. */
  public int old() {
    return old;
  }

  /** Gives the rows that a row links to. */
  public int[] links(int row) {
    return links[row];
  }

  /** Gives each row's links, with equal ones only once. */
  public int[][] distinctLinks() {
    return Arrays.stream(links).map(IntBuffer::wrap).distinct().map(IntBuffer::array)
        .toArray(int[][]::new);
  }

  /** Gives 1 for the picked rows and 0 for the others. */
  public int[] marked(int[] picks) {
    int[] picked = new int[size()];
    for (int row : picks) {
      picked[row] = 1;
    }
    return picked;
  }

  /** Gives the squared distance up to which a row links, from those of all rows. */
  double reach(double[] fromRow) {
    return Sorter.select(fromRow, neighbours);
  }

  public void link(double[][] window) {
    for (int row = old; row < size(); row++) {
      points.set(row, window[row - old]);
    }
    System.arraycopy(points.squaredDistances(window), 0, distances, old, window.length);
    for (int row = 0; row < old; row++) {
      for (int other = old; other < size(); other++) {
        distances[row][other] = distances[other][row];
      }
    }
    int[] found = new int[size()];
    for (int row = 0; row < size(); row++) {
      double reach = reach(distances[row]);
      int count = 0;
      for (int other = 0; other < found.length; other++) {
        found[count] = other;
        count += (int) (~Double.doubleToRawLongBits(reach - distances[row][other]) >>> 63);
      }
      links[row] = Arrays.copyOf(found, count);
    }
    incoming = linksFrom(IntStream.range(0, size()).toArray());
  }

  /**
   * The mean of |u - v| / (u + v), where v is the share of the picked rows that link to a row, and
   * u that of the others.
   */
  public double variation(int[] picks) {
    int[] picked = linksFrom(picks);
    double total = 0;
    for (int row = 0; row < size(); row++) {
      double u = (double) (incoming[row] - picked[row]) * picks.length;
      double v = (double) picked[row] * old;
      total += Math.abs(u - v) / (u + v);
    }
    return total / size();
  }

  private int[] linksFrom(int[] rows) {
    int[] counts = new int[size()];
    for (int row : rows) {
      for (int other : links[row]) {
        counts[other]++;
      }
    }
    return counts;
  }
}
