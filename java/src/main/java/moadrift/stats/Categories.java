package moadrift.stats;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import moadrift.core.Block;

/**
 * Replaces the codes of nominal features by the numbers of bins, fitted on a reference.
 *
 * <p>Categories are ranked by their count in the reference, and ties by their first row there. They
 * are dealt into the bins in turn, so the commonest are kept apart and rare ones are pooled evenly.
 * Categories that the reference lacks share one more bin. Missing values stay missing.
 */
public final class Categories implements Serializable {
  public static final int MOST_BINS = 16;
  private static final long serialVersionUID = 1L;

  private final int[] features;
  private final int[] unseen;
  private final double[][] codes;
  private final int[][] bins;
  private final int[][] referenceBins;

  public Categories(Block reference, boolean[] nominal, int most) {
    features = IntStream.range(0, nominal.length).filter(i -> nominal[i]).toArray();
    unseen = new int[reference.width()];
    codes = new double[features.length][];
    bins = new int[features.length][];
    referenceBins = new int[features.length][];
    for (int i = 0; i < features.length; i++) {
      Map<Double, Integer> counts = new LinkedHashMap<>();
      Arrays.stream(reference.column(features[i])).filter(Double::isFinite)
          .forEach(code -> counts.merge(code + 0.0, 1, Integer::sum));
      List<Double> ranked = new ArrayList<>(counts.keySet());
      ranked.sort(Comparator.comparing(code -> -counts.get(code)));
      unseen[features[i]] = Math.min(most, ranked.size());
      codes[i] = ranked.stream().mapToDouble(code -> code).sorted().toArray();
      bins[i] = new int[ranked.size()];
      referenceBins[i] = new int[ranked.size()];
      for (int rank = 0; rank < ranked.size(); rank++) {
        int place = Arrays.binarySearch(codes[i], ranked.get(rank));
        bins[i][place] = rank % most;
        referenceBins[i][place] = counts.get(ranked.get(rank)) > 1 ? rank % most
            : unseen[features[i]];
      }
    }
  }

  /** The bin of a nominal feature's unseen categories, which is its last. */
  public int unseen(int feature) {
    return unseen[feature];
  }

  /** The rows with bins in place of codes. */
  public Block of(Block rows) {
    return of(rows, false);
  }

  /**
   * For rows {@code inReference}, a category that occurs there once counts as unseen. That gives
   * them the share of unseen categories that new rows would have (the Good-Turing estimate).
   */
  public Block of(Block rows, boolean inReference) {
    if (features.length == 0) {
      return rows;
    }
    Block binned = Block.join(List.of(rows));
    double[] values = binned.values();
    for (int i = 0; i < features.length; i++) {
      int[] table = inReference ? referenceBins[i] : bins[i];
      for (int at = features[i]; at < values.length; at += rows.width()) {
        int place = Arrays.binarySearch(codes[i], values[at] + 0.0);
        int bin = place < 0 ? unseen[features[i]] : table[place];
        values[at] = Double.isFinite(values[at]) ? bin : Double.NaN;
      }
    }
    return binned;
  }

  /** As {@link #of}, for a model, which may refuse a new category: that passes for the last bin. */
  public Block ranks(Block rows) {
    Block ranked = of(rows);
    double[] values = ranked.values();
    for (int feature : features) {
      for (int at = feature; at < values.length; at += rows.width()) {
        values[at] = Math.min(values[at], Math.max(0, unseen[feature] - 1));
      }
    }
    return ranked;
  }
}
