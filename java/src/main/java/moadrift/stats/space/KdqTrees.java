package moadrift.stats.space;

import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import moadrift.stats.Rows;

/** A kdq-tree for each group of scaled columns. It halves cells, along one column after another. */
public final class KdqTrees implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int MOST_HALVINGS = 10;

  /** The link is its lower child, which the upper follows. A leaf's is -1 - its number. */
  private record Node(int column, double cut, int link) {}

  private record Cell(double[][] inside, int depth, double[] centre) {
    Cell half(int column, int side) {
      double[] moved = centre.clone();
      moved[column] += side * 0.25 / (1 << depth / centre.length);
      return new Cell(Arrays.stream(inside).filter(row -> row[column] > centre[column] == side > 0)
          .toArray(double[][]::new), depth + 1, moved);
    }

    boolean hasOneValue() {
      return Arrays.stream(inside).allMatch(row -> Exact.squaredDistance(row, inside[0]) == 0);
    }
  }

  private final int[] roots;
  private final int[] columns;
  private final double[] cuts;
  private final int[] links;
  private int mostLeaves;

  public KdqTrees(double[][] rows, int group, int leaf) {
    int width = rows[0].length;
    List<Node> nodes = new ArrayList<>();
    roots = new int[(width + group - 1) / group];
    for (int tree = 0; tree < roots.length; tree++) {
      int first = tree * group;
      roots[tree] = nodes.size();
      grow(nodes, Rows.map(rows,
          row -> Arrays.copyOfRange(row, first, Math.min(width, first + group))), first, leaf);
    }
    columns = nodes.stream().mapToInt(Node::column).toArray();
    cuts = nodes.stream().mapToDouble(Node::cut).toArray();
    links = nodes.stream().mapToInt(Node::link).toArray();
  }

  /** Adds one tree's nodes, level by level. */
  private void grow(List<Node> nodes, double[][] rows, int first, int leaf) {
    int width = rows[0].length;
    int leaves = 0;
    Deque<Cell> cells = new ArrayDeque<>(List.of(new Cell(rows, 0, new double[width])));
    while (!cells.isEmpty()) {
      Cell cell = cells.remove();
      int rounds = cell.depth() / width;
      int column = cell.depth() % width;
      if (cell.inside().length <= leaf || rounds == MOST_HALVINGS
          || rounds > 0 && cell.hasOneValue()) {
        nodes.add(new Node(0, 0, -++leaves));
      } else {
        nodes.add(new Node(first + column, cell.centre()[column], nodes.size() + 1 + cells.size()));
        cells.add(cell.half(column, -1));
        cells.add(cell.half(column, 1));
      }
    }
    mostLeaves = Math.max(mostLeaves, leaves);
  }

  public int mostLeaves() {
    return mostLeaves;
  }

  public double[] leavesOf(double[] row) {
    double[] leaves = new double[roots.length];
    for (int tree = 0; tree < roots.length; tree++) {
      int node = roots[tree];
      while (links[node] >= 0) {
        // The sign bit stands for a comparison, whose branch could not be predicted.
        long upper = Double.doubleToRawLongBits(cuts[node] - row[columns[node]]) >>> 63;
        node = links[node] + (int) upper;
      }
      leaves[tree] = -1 - links[node];
    }
    return leaves;
  }
}
