package moadrift.stats.shap;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import moadrift.stats.Rng;

/** A random forest of shallow trees on binned features, kept as its leaves. */
public final class Forest {
  private static final int DEPTH = 4;
  private static final int MOST_BINS = 64;

  /** The bins of one feature that lead to a leaf, and the share of the rows that they pass. */
  record Condition(int low, int high, double share) {
    static final Condition ALWAYS = new Condition(0, MOST_BINS, 1);
  }

  /** Its values are what it adds to the forest's probability of each class. */
  record Leaf(Map<Integer, Condition> path, double[] values) {}

  private final List<Leaf> leaves = new ArrayList<>();
  private final int[][] bins;
  private final int[] classes;
  private final int classCount;
  private final int trees;
  private final Rng rng;

  /** Grows each tree on a bootstrap sample, trying √features at each node, as Breiman does. */
  public Forest(int[][] bins, int[] classes, int trees, Rng rng) {
    this.bins = bins;
    this.classes = classes;
    this.trees = trees;
    this.rng = rng;
    classCount = Arrays.stream(classes).max().orElseThrow() + 1;
    for (int tree = 0; tree < trees; tree++) {
      grow(rng.resample(classes.length, classes.length), Map.of(), 0);
    }
  }

  List<Leaf> leaves() {
    return leaves;
  }

  private void grow(int[] rows, Map<Integer, Condition> path, int depth) {
    long[] counts = new long[classCount];
    for (int row : rows) {
      counts[classes[row]]++;
    }
    boolean mixed = counts[classes[rows[0]]] < rows.length;
    int[] split = depth < DEPTH && mixed ? bestSplit(rows, counts) : null;
    if (split == null) {
      leaves.add(new Leaf(path,
          Arrays.stream(counts).mapToDouble(x -> (double) x / rows.length / trees).toArray()));
      return;
    }
    int[] column = bins[split[0]];
    int cut = split[1];
    Condition earlier = path.getOrDefault(split[0], Condition.ALWAYS);
    for (boolean left : new boolean[] {true, false}) {
      int[] side = Arrays.stream(rows).filter(row -> column[row] <= cut == left).toArray();
      Map<Integer, Condition> longer = new LinkedHashMap<>(path);
      longer.put(split[0], new Condition(left ? earlier.low() : cut + 1,
          left ? cut : earlier.high(), earlier.share() * side.length / rows.length));
      grow(side, longer, depth + 1);
    }
  }

  /** Gives the first feature and bin that leave the least Gini impurity; null if none splits. */
  private int[] bestSplit(int[] rows, long[] totals) {
    int[] best = null;
    double bestPurity = 0;
    for (int feature : rng.subset(bins.length, (int) Math.sqrt(bins.length))) {
      int[] counts = new int[MOST_BINS * classCount];
      long[] left = new long[classCount];
      for (int row : rows) {
        counts[bins[feature][row] * classCount + classes[row]]++;
      }
      for (int cut = 0; cut < MOST_BINS; cut++) {
        double size = 0;
        double leftSquares = 0;
        double rightSquares = 0;
        for (int label = 0; label < classCount; label++) {
          left[label] += counts[cut * classCount + label];
          size += left[label];
          leftSquares += left[label] * left[label];
          rightSquares += (totals[label] - left[label]) * (totals[label] - left[label]);
        }
        double purity = leftSquares / size + rightSquares / (rows.length - size);
        if (0 < size && size < rows.length && purity > bestPurity) {
          best = new int[] {feature, cut};
          bestPurity = purity;
        }
      }
    }
    return best;
  }
}
