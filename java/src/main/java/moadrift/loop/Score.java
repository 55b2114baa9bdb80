package moadrift.loop;

import java.io.Serializable;
import java.util.Map;
import java.util.TreeMap;

/** The quality of predictions so far. Rows without a label are not scored; undefined is NaN. */
public final class Score implements Serializable {
  private static final long serialVersionUID = 1L;

  private static final class Tally implements Serializable {
    private static final long serialVersionUID = 1L;
    private long actual;
    private long predicted;
    private long correct;
  }

  private final Map<Double, Tally> classes = new TreeMap<>();
  private long scored;
  private long correct;
  private long repeats;
  private double previousLabel = Double.NaN;

  void add(double label, double prediction) {
    if (Double.isNaN(label)) {
      return;
    }
    Tally actual = tally(label);
    actual.actual++;
    if (prediction == label) {
      actual.predicted++;
      actual.correct++;
      correct++;
    } else {
      tally(prediction).predicted++;
    }
    repeats += label == previousLabel ? 1 : 0;
    previousLabel = label;
    scored++;
  }

  public long scored() {
    return scored;
  }

  public double accuracy() {
    return (double) correct / scored;
  }

  /** Macro F1 over every class that occurred or was predicted. */
  public double f1() {
    double sum = 0;
    for (Tally tally : classes.values()) {
      sum += 2.0 * tally.correct / (tally.actual + tally.predicted);
    }
    return sum / classes.size();
  }

  public double kappa() {
    double chance = 0;
    for (Tally tally : classes.values()) {
      chance += (double) tally.actual * tally.predicted / scored / scored;
    }
    return gainOver(chance);
  }

  /** The gain over predicting that each label repeats the one before. */
  public double temporalKappa() {
    return gainOver((double) repeats / scored);
  }

  private double gainOver(double baseline) {
    return baseline < 1 ? (accuracy() - baseline) / (1 - baseline) : Double.NaN;
  }

  private Tally tally(double label) {
    return classes.computeIfAbsent(label + 0.0, unused -> new Tally());
  }
}
