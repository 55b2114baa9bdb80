package moadrift.stats.histograms;

/** The two-sample Anderson-Darling statistic on binned values (Scholz and Stephens 1987, eq. 7). */
public final class AndersonDarling {
  private static final double LARGE_SAMPLE_DEVIATION = Math.sqrt(2 * (Math.PI * Math.PI / 3 - 3));

  /** The standardised statistic of equal samples. */
  public static final double LEAST = -1 / LARGE_SAMPLE_DEVIATION;

  private AndersonDarling() {}

  /** Gives the largest standardised statistic in a group of {@code bins}. */
  public static double largest(double[] first, double[] second, int bins) {
    double most = 0;
    for (int at = 0; at < first.length; at += bins) {
      most = Math.max(most, statistic(first, second, at, at + bins));
    }
    return (most - 1) / LARGE_SAMPLE_DEVIATION;
  }

  private static double statistic(double[] first, double[] second, int from, int to) {
    double m = 0;
    double n = 0;
    for (int bin = from; bin < to; bin++) {
      m += first[bin];
      n += second[bin];
    }
    double both = m + n;
    double total = 0;
    double firstBelow = 0;
    double below = 0;
    for (int bin = from; bin < to; bin++) {
      double tied = first[bin] + second[bin];
      double middle = below + tied / 2;
      double spread = middle * (both - middle) - both * tied / 4;
      if (spread > 1e-6) {
        double gap = both * (firstBelow + first[bin] / 2) - m * middle;
        total += tied * (gap * gap) / spread;
      }
      firstBelow += first[bin];
      below += tied;
    }
    return m > 0 && n > 0 ? total * (both - 1) / (both * m * n) : 0;
  }
}
