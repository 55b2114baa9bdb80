package moadrift.stats.shap;

import java.io.Serializable;
import java.util.Arrays;
import moadrift.core.Block;
import moadrift.stats.Categories;
import moadrift.stats.Order;

/**
 * Bins of equal frequency, with one below the reference's range, one above, and a last for missing
 * values. A feature with few values has a bin for each.
 */
public final class QuantileBins implements Serializable {
  private static final long serialVersionUID = 1L;

  private final Categories categories;
  private final double[][] edges;

  /** The range leaves out {@code trimmed} values at each end. */
  public QuantileBins(Block rows, boolean[] nominal, int inner, int trimmed) {
    categories = new Categories(rows, nominal, Categories.MOST_BINS);
    edges = new double[rows.width()][inner + 2];
    Block ranked = categories.of(rows, true);
    for (int feature = 0; feature < edges.length; feature++) {
      Arrays.fill(edges[feature], Order.LARGEST_MEASURE);
      double[] values = Arrays.stream(ranked.column(feature)).filter(Order::isMeasured)
          .map(Order::rankable).sorted().toArray();
      if (values.length > 2 * trimmed) {
        values = Arrays.copyOfRange(values, trimmed, values.length - trimmed);
        double[] distinct = Arrays.stream(values).distinct().limit(inner + 1).toArray();
        values = distinct.length <= inner ? distinct : values;
        edges[feature][0] = Math.nextDown(values[0]);
        for (int edge = 1; edge <= inner; edge++) {
          edges[feature][edge] = values[(edge * values.length - 1) / inner];
        }
      }
    }
  }

  public int count() {
    return edges[0].length + 1;
  }

  /** By feature and row. */
  public int[][] of(Block rows, boolean inReference) {
    Block ranked = categories.of(rows, inReference);
    int[][] bins = new int[edges.length][rows.size()];
    for (int feature = 0; feature < edges.length; feature++) {
      for (int row = 0; row < rows.size(); row++) {
        double value = Order.rankable(ranked.value(row, feature));
        bins[feature][row] = Order.countBelow(edges[feature], value);
      }
    }
    return bins;
  }
}
