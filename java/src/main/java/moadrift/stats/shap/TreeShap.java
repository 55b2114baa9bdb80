package moadrift.stats.shap;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import moadrift.stats.shap.Forest.Condition;
import moadrift.stats.shap.Forest.Leaf;

/**
 * Exact path-dependent SHAP values of shallow trees (Lundberg et al. 2020). It holds each leaf's
 * Shapley values for every pattern of its conditions that a row can meet.
 *
 * <p>A leaf is reached with the product, over its features, of "met" for those that are known and
 * "share" for the others. A feature's Shapley value is met - share times the integral, over t from
 * 0 to 1, of the others' product of share + t (met - share) (Owen 1972). That is a cubic at most,
 * for which Simpson's rule is exact.
 */
public final class TreeShap implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Values are rounded to multiples of 1 / GRID, so that no order of a sum changes their bin. */
  private static final double GRID = 0x1p30;
  private static final double[] SIMPSON = {1.0 / 6, 4.0 / 6, 1.0 / 6};

  /** By leaf and step: a feature, and its lowest and highest bin. */
  private final int[][][] conditions;

  /** By leaf, step and pattern. */
  private final double[][][] table;
  private final double[][] values;

  public TreeShap(Forest forest) {
    List<Leaf> leaves = forest.leaves();
    values = leaves.stream().map(Leaf::values).toArray(double[][]::new);
    conditions = new int[leaves.size()][][];
    table = new double[leaves.size()][][];
    for (int leaf = 0; leaf < table.length; leaf++) {
      List<Map.Entry<Integer, Condition>> path =
          new ArrayList<>(leaves.get(leaf).path().entrySet());
      conditions[leaf] = path.stream()
          .map(x -> new int[] {x.getKey(), x.getValue().low(), x.getValue().high()})
          .toArray(int[][]::new);
      table[leaf] = shapleyValues(path.stream().mapToDouble(x -> x.getValue().share()).toArray());
    }
  }

  /** Gives the SHAP values by feature, class and row, of bins by feature and row. */
  public double[][][] of(int[][] bins) {
    int rows = bins[0].length;
    double[][][] shap = new double[bins.length][values[0].length][rows];
    int[] patterns = new int[rows];
    for (int leaf = 0; leaf < table.length; leaf++) {
      Arrays.fill(patterns, 0);
      for (int step = 0; step < table[leaf].length; step++) {
        int[] column = bins[conditions[leaf][step][0]];
        int low = conditions[leaf][step][1];
        int high = conditions[leaf][step][2];
        for (int row = 0; row < rows; row++) {
          // The sign bit says, with no branch, whether the bin lies outside.
          patterns[row] |= ~(column[row] - low | high - column[row]) >>> 31 << step;
        }
      }
      for (int step = 0; step < table[leaf].length; step++) {
        double[] weights = table[leaf][step];
        for (int label = 0; label < values[leaf].length; label++) {
          double[] sums = shap[conditions[leaf][step][0]][label];
          double value = values[leaf][label];
          for (int row = 0; row < rows; row++) {
            sums[row] += weights[patterns[row]] * value;
          }
        }
      }
    }
    for (double[][] feature : shap) {
      for (double[] sums : feature) {
        for (int row = 0; row < rows; row++) {
          sums[row] = Math.rint(sums[row] * GRID) / GRID;
        }
      }
    }
    return shap;
  }

  private static double[][] shapleyValues(double[] shares) {
    double[][] weights = new double[shares.length][1 << shares.length];
    for (int step = 0; step < shares.length; step++) {
      for (int pattern = 0; pattern < weights[step].length; pattern++) {
        for (int point = 0; point < SIMPSON.length; point++) {
          double product = SIMPSON[point];
          for (int other = 0; other < shares.length; other++) {
            double gain = (pattern >> other & 1) - shares[other];
            product *= other == step ? gain : shares[other] + point / 2.0 * gain;
          }
          weights[step][pattern] += product;
        }
      }
    }
    return weights;
  }
}
