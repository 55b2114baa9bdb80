package moadrift.stats.series;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import moadrift.stats.Calibration;

/**
 * Rank statistics of two samples, and their null quantiles.
 *
 * <p>Where a half-line holds the shares a and b of the two samples, and m = (a + b) / 2, the
 * relativized discrepancy φ is the largest |a - b| / √min(m, 1 - m), and Ξ the largest
 * |a - b| / √(m (1 - m)). Wilcoxon's statistic is given as the size of the rank-biserial
 * correlation.
 */
public final class Discrepancy {
  public static final List<String> FORMS = List.of("phi", "xi", "wilcoxon");
  public static final List<Double> LARGEST = List.of(Math.sqrt(2), 2.0, 1.0);

  private static final int PHI = 0;
  private static final int WILCOXON = 2;
  private static final int BISECTIONS = 14;
  private static final Map<List<Number>, Double> KNOWN = new ConcurrentHashMap<>();

  private Discrepancy() {}

  /** Gives what the statistic of two samples of one distribution exceeds with this chance. */
  public static double criticalValue(int form, int size, int window, double alpha) {
    if (form == WILCOXON) {
      return Calibration.zQuantile(alpha / 2)
          * Math.sqrt((size + window + 1) / (3.0 * size * window));
    }
    return KNOWN.computeIfAbsent(List.of(form, size, window, alpha), key -> {
      double low = 0;
      // No normal tail reaches ten deviations.
      double high = Math.min(2, 10 * Math.sqrt(1.0 / size + 1.0 / window));
      for (int step = 0; step < BISECTIONS; step++) {
        double middle = (low + high) / 2;
        if (tail(form, size, window, middle) > alpha) {
          low = middle;
        } else {
          high = middle;
        }
      }
      return high;
    });
  }

  /** Squares the statistic of n and m values, which are counted in the same rising cells. */
  static double largestSquare(int form, int[] first, long n, int[] second, long m) {
    long a = 0;
    long b = 0;
    long wins = 0;
    double largest = 0;
    for (int cell = 0; cell < first.length; cell++) {
      a += first[cell];
      b += second[cell];
      if (form == WILCOXON) {
        wins += second[cell] * (2 * a - first[cell]);
      } else {
        double square = square(form, a, n, b, m);
        largest = square > largest ? square : largest;
      }
    }
    return form == WILCOXON ? Math.pow((double) wins / (n * m) - 1, 2) : largest;
  }

  /** Squares the discrepancy of a half-line that holds a of n values, and b of m. */
  private static double square(int form, long a, long n, long b, long m) {
    double gap = a * m - b * n;
    double inside = a * m + b * n;
    double outside = 2.0 * n * m - inside;
    double spread =
        form == PHI ? (inside < outside ? inside : outside) * (n * m / 2.0) : inside * outside / 4;
    return gap * gap / (spread > 1 ? spread : 1);
  }

  /** Gives the exact chance of passing the limit, by following all orders of the pooled values. */
  private static double tail(int form, int n, int m, double limit) {
    double[] chances = new double[m + 2];
    chances[0] = 1;
    double passed = 0;
    for (int a = 0, first = 0; a <= n; a++) {
      for (int b = first; chances[b] > 0; b++) {
        if (square(form, a, n, b, m) > limit * limit) {
          passed += chances[b];
          chances[b] = 0;
          first += b == first ? 1 : 0;
        } else {
          double step = chances[b] * (m - b) / Math.max(1, n + m - a - b);
          chances[b + 1] += step;
          chances[b] -= step;
        }
      }
    }
    return passed;
  }
}
