package moadrift.stats.features;

import moadrift.stats.Order;
import moadrift.stats.Sorter;

/** The Kolmogorov-Smirnov test of two samples of one size. A gap is its distance times the size. */
public final class EqualSamplesKs {
  private EqualSamplesKs() {}

  /**
   * The largest gap whose p-value is above the level. That p-value is 2 C(2n, n - gap) / C(2n, n),
   * less terms of the order of its fourth power.
   */
  public static int largestUsualGap(int size, double level) {
    double probability = 2;
    for (int gap = 0; gap < size; gap++) {
      probability *= (double) (size - gap) / (size + gap + 1);
      if (probability <= level) {
        return gap;
      }
    }
    return size;
  }

  /** By feature. */
  public static double[] gaps(double[][] first, double[][] second) {
    Sorter sorter = new Sorter(first.length);
    double[] gaps = new double[first[0].length];
    for (int feature = 0; feature < gaps.length; feature++) {
      double[] one = sorted(first, feature, sorter);
      double[] other = sorted(second, feature, sorter);
      gaps[feature] = widened(widened(0, one, other), other, one);
    }
    return gaps;
  }

  private static double[] sorted(double[][] rows, int feature, Sorter sorter) {
    double[] values = new double[rows.length];
    for (int row = 0; row < rows.length; row++) {
      values[row] = Order.rankable(rows[row][feature]);
    }
    sorter.sortFirst(values, values.length);
    return values;
  }

  /** A gap exceeds g wherever one sample's value lies below the other's g places earlier. */
  private static int widened(int known, double[] one, double[] other) {
    int gap = known;
    for (int i = gap; i < one.length; i++) {
      gap += one[i] < other[i - gap] ? 1 : 0;
    }
    return gap;
  }
}
