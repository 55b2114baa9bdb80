package moadrift.stats.space;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import moadrift.core.Block;
import moadrift.stats.Order;
import moadrift.stats.Rows;
import moadrift.stats.features.SortedBatch;

/**
 * Turns features into bounded columns of like size, so that no outlier outweighs a window.
 *
 * <p>The reference's 1st to 99th percentile becomes -0.5 to 0.5. Values are clipped at ±1, and a
 * missing one is 1. A category, or the one value of a constant feature, gets a column that is -0.5
 * where the feature has that value and 0.5 elsewhere.
 */
public final class Scaler implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int MOST_CATEGORIES = 16;

  /** A span of 0 marks a column that tells whether the feature equals the centre. */
  private record Column(int feature, double centre, double span) {}

  private final int[] features;
  private final double[] centres;
  private final double[] spans;

  public Scaler(double[][] reference) {
    this(reference, new boolean[reference[0].length]);
  }

  public Scaler(double[][] reference, boolean[] nominal) {
    SortedBatch sorted = SortedBatch.of(Block.of(reference));
    List<Column> columns = new ArrayList<>();
    for (int feature = 0; feature < nominal.length; feature++) {
      double[] values = sorted.columns()[feature];
      int count = sorted.count()[feature];
      if (count == 0) {
        columns.add(new Column(feature, 0, Double.POSITIVE_INFINITY));
      } else if (nominal[feature]) {
        columns.addAll(categories(feature, Arrays.copyOf(values, count)));
      } else {
        double low = values[count / 100];
        double high = values[count - 1 - count / 100];
        columns.add(new Column(feature, (low + high) / 2, high - low));
      }
    }
    features = columns.stream().mapToInt(Column::feature).toArray();
    centres = columns.stream().mapToDouble(Column::centre).toArray();
    spans = columns.stream().mapToDouble(Column::span).toArray();
  }

  private static List<Column> categories(int feature, double[] values) {
    Map<Double, Integer> counts = new TreeMap<>();
    Arrays.stream(values).forEach(value -> counts.merge(value + 0.0, 1, Integer::sum));
    return counts.keySet().stream().sorted(Comparator.comparing(value -> -counts.get(value)))
        .limit(MOST_CATEGORIES).map(value -> new Column(feature, value, 0)).toList();
  }

  public double[][] apply(double[][] rows) {
    return Rows.map(rows, this::apply);
  }

  public double[] apply(double[] row) {
    double[] scaled = new double[features.length];
    for (int column = 0; column < scaled.length; column++) {
      double offset = row[features[column]] - centres[column];
      if (spans[column] == 0) {
        scaled[column] = offset == 0 ? -0.5 : 0.5;
      } else {
        double value = offset / spans[column];
        scaled[column] = Math.abs(value) < 1 ? Exact.onGrid(value) : value < 0 ? -1 : 1;
      }
    }
    return scaled;
  }

  /** The features behind the columns of at least that strength, strongest first. */
  public int[] featuresOf(double[] strengths, double least) {
    return Order.strongestFirst(strengths, i -> strengths[i] >= least).map(i -> features[i])
        .distinct().toArray();
  }
}
