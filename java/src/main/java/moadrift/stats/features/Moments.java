package moadrift.stats.features;

import java.io.Serializable;
import moadrift.core.Block;
import moadrift.core.Features;
import moadrift.stats.Order;

/** Each feature's count of measured values, their mean, and their sample variance. */
public record Moments(int[] count, double[] mean, double[] variance) implements Serializable {
  public static Moments of(Block block) {
    return of(block, Features.of(block));
  }

  public static Moments of(Block block, Features features) {
    int width = features.count();
    int[] count = new int[width];
    // Sums around the first value are exact for a constant, and safe for a large mean.
    double[] origin = new double[width];
    double[] sum = new double[width];
    double[] squares = new double[width];
    for (int row = 0; row < block.size(); row++) {
      for (int feature = 0; feature < width; feature++) {
        double value = block.value(row, features.first() + feature);
        if (Order.isMeasured(value)) {
          if (count[feature]++ == 0) {
            origin[feature] = value;
          }
          sum[feature] += value - origin[feature];
          squares[feature] += (value - origin[feature]) * (value - origin[feature]);
        }
      }
    }
    for (int feature = 0; feature < width; feature++) {
      double shift = sum[feature] / count[feature];
      origin[feature] += shift;
      squares[feature] =
          Math.max(0, squares[feature] - shift * sum[feature]) / (count[feature] - 1);
    }
    return new Moments(count, origin, squares);
  }

  /** Pearson's; 0 if either series is constant. */
  public static double correlation(double[] first, double[] second) {
    double sumX = 0;
    double sumY = 0;
    double xx = 0;
    double yy = 0;
    double xy = 0;
    for (int i = 0; i < first.length; i++) {
      double x = first[i] - first[0];
      double y = second[i] - second[0];
      sumX += x;
      sumY += y;
      xx += x * x;
      yy += y * y;
      xy += x * y;
    }
    double spreads = (xx - sumX * sumX / first.length) * (yy - sumY * sumY / first.length);
    return spreads > 0 ? (xy - sumX * sumY / first.length) / Math.sqrt(spreads) : 0;
  }
}
