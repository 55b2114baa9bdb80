package moadrift.loop;

import java.io.Serializable;
import java.util.Map;
import java.util.TreeMap;

/**
 * Scores class probabilities by log loss and ROC AUC. Both are NaN if a scored row had none.
 *
 * <p>So that memory stays flat, the AUC ranks rows by bins of their log-odds, under 1% wide.
 */
public final class ProbabilityScore implements Serializable {
  private static final long serialVersionUID = 1L;

  /** As in scikit-learn, the loss of one row is at most 36. */
  private static final double LEAST_PROBABILITY = Math.ulp(1.0);
  private static final double FINEST_LOG_ODDS = 0x1p-10;
  /** Keeps a double's exponent and 7 bits, which gives 128 bins to each doubling. */
  private static final int DROPPED_BITS = 45;
  private static final int BINS_A_SIDE = 20 * 128;

  /** One class against the rest. Rows that gave it no probability are in no bin. */
  private static final class Ranking implements Serializable {
    private static final long serialVersionUID = 1L;
    private final long[] positives = new long[2 * BINS_A_SIDE];
    private final long[] negatives = new long[2 * BINS_A_SIDE];
    private long actual;

    double auc(long rows) {
      long positive = 0;
      long negative = 0;
      double pairsInOrder = 0;
      for (int bin = 0; bin < positives.length; bin++) {
        if (positives[bin] > 0) {
          pairsInOrder += positives[bin] * (negative + negatives[bin] / 2.0);
          positive += positives[bin];
        }
        negative += negatives[bin];
      }
      // Negatives in no bin lie below the positives in one, and tie with the others.
      pairsInOrder += (rows - actual - negative) * (positive + (actual - positive) / 2.0);
      return pairsInOrder / actual / (rows - actual);
    }
  }

  private final Map<Double, Ranking> rankings = new TreeMap<>();
  private long scored;
  private double loss;

  void add(double label, double[] classes, double[] probabilities) {
    if (Double.isNaN(label)) {
      return;
    }
    double ofLabel = classes.length == 0 ? Double.NaN : 0;
    for (int i = 0; i < classes.length; i++) {
      if (probabilities[i] > 0) {
        Ranking ranking = ranking(classes[i]);
        long[] counts = classes[i] == label ? ranking.positives : ranking.negatives;
        counts[bin(probabilities[i])]++;
      }
      ofLabel = classes[i] == label ? probabilities[i] : ofLabel;
    }
    loss -= Math.log(Math.max(LEAST_PROBABILITY, ofLabel));
    ranking(label).actual++;
    scored++;
  }

  public double logLoss() {
    return loss / scored;
  }

  /** The mean over the classes that occurred, each against the rest. */
  public double rocAuc() {
    return Double.isNaN(loss) ? Double.NaN : rankings.values().stream()
        .filter(ranking -> ranking.actual > 0).mapToDouble(ranking -> ranking.auc(scored))
        .average().orElse(Double.NaN);
  }

  private Ranking ranking(double label) {
    return rankings.computeIfAbsent(label + 0.0, unused -> new Ranking());
  }

  private static int bin(double probability) {
    double logOdds = Math.log(probability / Math.max(0, 1 - probability));
    long bits = Double.doubleToLongBits(Math.abs(logOdds) + FINEST_LOG_ODDS)
        - Double.doubleToLongBits(FINEST_LOG_ODDS);
    int distance = (int) Math.min(BINS_A_SIDE - 1, bits >> DROPPED_BITS);
    return logOdds < 0 ? BINS_A_SIDE - 1 - distance : BINS_A_SIDE + distance;
  }
}
