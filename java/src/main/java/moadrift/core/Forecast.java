package moadrift.core;

import java.util.Arrays;

/** A model's predictions, with its class probabilities where it can tell. */
public record Forecast(double[] predictions, Probabilities probabilities) {
  public Forecast slice(int from, int to) {
    return new Forecast(Arrays.copyOfRange(predictions, from, to), probabilities.slice(from, to));
  }

  /** The rows with these predictions and, if asked, the highest probability of each. */
  public Block onto(Block rows, boolean withConfidence) {
    return rows.withPredictions(predictions, !withConfidence ? null
        : Arrays.stream(probabilities.rows())
            .mapToDouble(shares -> Arrays.stream(shares).max().orElse(Double.NaN)).toArray());
  }
}
