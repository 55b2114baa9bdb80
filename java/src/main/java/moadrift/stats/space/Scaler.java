package moadrift.stats.space;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import moadrift.core.Block;
import moadrift.stats.Categories;
import moadrift.stats.Order;
import moadrift.stats.Rows;
import moadrift.stats.features.SortedBatch;

/**
 * Turns features into bounded columns of like size, so that no outlier outweighs a window.
 *
 * <p>The reference's 1st to 99th percentile becomes -0.5 to 0.5, and values are clipped at ±1. Each
 * bin of {@link Categories}, and the value of a constant feature, gets a column that is -0.5 where
 * the feature has it and 0.5 elsewhere. A feature with gaps in the reference gets a column that is
 * 1 at a gap. In any other, a gap counts as a value that the reference lacks.
 *
 * <p>Where categories are many, most can be unseen. Those are also dealt into the bins in turn, as
 * they first appear, so that one which becomes common still shows.
 */
public final class Scaler implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final double EQUAL = -0.5;
  private static final double UNEQUAL = 0.5;

  /** A span of 0 tests for equality with the centre. A missing value becomes the fill. */
  private record Column(int feature, double centre, double span, double fill) {}

  private final Categories categories;
  private final int[] features;
  private final double[] centres;
  private final double[] spans;
  private final double[] fills;

  /** For the first column of each such feature, the bins of its unseen categories. */
  private final Map<Integer, Map<Double, Integer>> dealt = new HashMap<>();

  public Scaler(double[][] reference) {
    this(reference, new boolean[reference[0].length]);
  }

  public Scaler(double[][] reference, boolean[] nominal) {
    Block rows = Block.of(reference);
    categories = IntStream.range(0, nominal.length).anyMatch(feature -> nominal[feature])
        ? new Categories(rows, nominal, Categories.MOST_BINS) : null;
    SortedBatch sorted = SortedBatch.of(rows);
    List<Column> columns = new ArrayList<>();
    for (int feature = 0; feature < nominal.length; feature++) {
      boolean hasGaps = Arrays.stream(rows.column(feature)).anyMatch(Double::isNaN);
      List<Column> own = nominal[feature] ? ofBins(feature, categories.unseen(feature), hasGaps)
          : ofNumbers(feature, sorted.columns()[feature], sorted.count()[feature], hasGaps);
      if (own.size() > Categories.MOST_BINS) {
        dealt.put(columns.size(), new HashMap<>());
      }
      columns.addAll(own);
      if (hasGaps || own.isEmpty()) {
        columns.add(new Column(feature, 0, Double.POSITIVE_INFINITY, 1));
      }
    }
    features = columns.stream().mapToInt(Column::feature).toArray();
    centres = columns.stream().mapToDouble(Column::centre).toArray();
    spans = columns.stream().mapToDouble(Column::span).toArray();
    fills = columns.stream().mapToDouble(Column::fill).toArray();
  }

  private static List<Column> ofBins(int feature, int unseen, boolean hasGaps) {
    return IntStream.rangeClosed(0, unseen)
        .mapToObj(bin -> new Column(feature, bin, 0, bin < unseen || hasGaps ? UNEQUAL : EQUAL))
        .toList();
  }

  private static List<Column> ofNumbers(int feature, double[] sorted, int count, boolean hasGaps) {
    if (count == 0) {
      return List.of();
    }
    double low = sorted[count / 100];
    double high = sorted[count - 1 - count / 100];
    double usual = high > low ? 0 : EQUAL;
    double unusual = high > low ? 1 : UNEQUAL;
    return List.of(new Column(feature, (low + high) / 2, high - low, hasGaps ? usual : unusual));
  }

  public double[][] apply(double[][] rows) {
    return apply(rows, false);
  }

  /** Scales rows. Those {@code inReference} get the share of unseen categories of new rows. */
  public double[][] apply(double[][] rows, boolean inReference) {
    double[][] binned = categories == null || rows.length == 0
        ? rows : Rows.of(categories.of(Block.of(rows), inReference));
    double[][] scaled = Rows.map(binned, this::scaled);
    dealt.forEach((first, bins) -> {
      for (int row = 0; row < rows.length; row++) {
        if (binned[row][features[first]] == Categories.MOST_BINS) {
          double code = rows[row][features[first]] + 0.0;
          bins.putIfAbsent(code, bins.size() % Categories.MOST_BINS);
          scaled[row][first + bins.get(code)] = EQUAL;
        }
      }
    });
    return scaled;
  }

  private double[] scaled(double[] row) {
    double[] scaled = new double[features.length];
    for (int column = 0; column < scaled.length; column++) {
      double offset = row[features[column]] - centres[column];
      if (Double.isNaN(offset)) {
        scaled[column] = fills[column];
      } else if (spans[column] == 0) {
        scaled[column] = offset == 0 ? EQUAL : UNEQUAL;
      } else {
        double value = offset / spans[column];
        scaled[column] = Math.abs(value) < 1 ? Exact.onGrid(value) : value < 0 ? -1 : 1;
      }
    }
    return scaled;
  }

  /** Names the features behind the columns of at least that strength, strongest first. */
  public int[] featuresOf(double[] strengths, double least) {
    return Order.strongestFirst(strengths, i -> strengths[i] >= least).map(i -> features[i])
        .distinct().toArray();
  }
}
