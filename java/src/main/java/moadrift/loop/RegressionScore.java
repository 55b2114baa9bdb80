package moadrift.loop;

import java.util.LinkedHashMap;
import java.util.Map;

/** Scores predictions of a quantity. */
public final class RegressionScore implements Scorer {
  private static final long serialVersionUID = 1L;

  private long scored;
  private double absoluteErrors;
  private double squaredErrors;
  private double mean;
  private double squaredDeviations;

  @Override
  public void add(double label, double prediction) {
    if (Double.isNaN(label)) {
      return;
    }
    absoluteErrors += Math.abs(label - prediction);
    squaredErrors += (label - prediction) * (label - prediction);
    double deviation = label - mean;
    mean += deviation / ++scored;
    squaredDeviations += deviation * (label - mean);
  }

  @Override
  public Map<String, Double> metrics() {
    Map<String, Double> metrics = new LinkedHashMap<>();
    metrics.put("mae", absoluteErrors / scored);
    metrics.put("rmse", Math.sqrt(squaredErrors / scored));
    metrics.put("r2", squaredDeviations > 0 ? 1 - squaredErrors / squaredDeviations : Double.NaN);
    metrics.put("scored", (double) scored);
    return metrics;
  }
}
