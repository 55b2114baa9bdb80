package moadrift.stats.windows;

/** A distance between histograms, one for each column of bin indices. */
public abstract class HistogramDistance extends AdditiveStatistic {
  private static final long serialVersionUID = 1L;

  protected final int bins;

  protected HistogramDistance(int bins) {
    this.bins = bins;
  }

  /** Puts values in bins of equal width from -0.5 to 0.5, in place. The outer two are open. */
  protected static double[][] equalBins(double[][] scaled, int count) {
    for (double[] row : scaled) {
      for (int i = 0; i < row.length; i++) {
        row[i] = Math.min(Math.max(Math.floor((row[i] + 0.5) * count), 0), count - 1);
      }
    }
    return scaled;
  }

  @Override
  final Summary empty(int width) {
    return new Summary(width, bins);
  }

  @Override
  final void add(Summary summary, double[] code, double weight) {
    summary.count(code, weight);
  }
}
