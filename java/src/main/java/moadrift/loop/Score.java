package moadrift.loop;

import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;

/** Scores predictions of a class. */
public final class Score implements Scorer {
  private static final long serialVersionUID = 1L;

  private static final class Counts implements Serializable {
    private static final long serialVersionUID = 1L;
    private long actual;
    private long predicted;
    private long correct;
  }

  private final Map<Double, Counts> classes = new TreeMap<>();
  private long scored;
  private long correct;
  private long repeats;
  private double previousLabel = Double.NaN;

  @Override
  public void add(double label, double prediction) {
    if (Double.isNaN(label)) {
      return;
    }
    Counts actual = counts(label);
    actual.actual++;
    if (prediction == label) {
      actual.predicted++;
      actual.correct++;
      correct++;
    } else {
      counts(prediction).predicted++;
    }
    repeats += label == previousLabel ? 1 : 0;
    previousLabel = label;
    scored++;
  }

  @Override
  public Map<String, Double> metrics() {
    Map<String, Double> metrics = new LinkedHashMap<>();
    metrics.put("accuracy", accuracy());
    metrics.put("balanced_accuracy", balancedAccuracy());
    metrics.put("f1", macroF1());
    metrics.put("kappa", gainOver(chanceAgreement()));
    metrics.put("kappa_temporal", gainOver((double) repeats / scored));
    metrics.put("majority_share", majorityShare());
    metrics.put("scored", (double) scored);
    return metrics;
  }

  public double accuracy() {
    return (double) correct / scored;
  }

  @Override
  public Map<Double, Double> recalls() {
    Map<Double, Double> recalls = new TreeMap<>();
    classes.forEach((code, counts) -> recalls.put(code, (double) counts.correct / counts.actual));
    recalls.values().removeIf(recall -> recall.isNaN());
    return recalls;
  }

  private double balancedAccuracy() {
    return recalls().values().stream().mapToDouble(recall -> recall).average().orElse(Double.NaN);
  }

  /** The mean F1 of the classes that occurred or were predicted. */
  private double macroF1() {
    double sum = 0;
    for (Counts counts : classes.values()) {
      sum += 2.0 * counts.correct / (counts.actual + counts.predicted);
    }
    return sum / classes.size();
  }

  private double chanceAgreement() {
    double sum = 0;
    for (Counts counts : classes.values()) {
      sum += (double) counts.actual * counts.predicted / scored / scored;
    }
    return sum;
  }

  private double majorityShare() {
    return classes.values().stream().mapToDouble(counts -> (double) counts.actual / scored)
        .max().orElse(Double.NaN);
  }

  private double gainOver(double baseline) {
    return baseline < 1 ? (accuracy() - baseline) / (1 - baseline) : Double.NaN;
  }

  private Counts counts(double label) {
    return classes.computeIfAbsent(label + 0.0, unused -> new Counts());
  }
}
