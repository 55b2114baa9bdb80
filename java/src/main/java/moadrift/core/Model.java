package moadrift.core;

import java.io.Serializable;
import java.util.Arrays;

/** A fitted classifier or regressor. Predicting does not change it. */
public interface Model extends Serializable {
  /** Returns the rows with their predictions and, if asked, the confidence in each, or NaN. */
  Block predict(Block rows, boolean withConfidence);

  default Forecast forecast(Block rows) {
    return new Forecast(predict(rows, false).predictions(), Probabilities.unknown(rows.size()));
  }

  /** Its goal among these classes. A regressor is given none. */
  default Goal goal(double[] classes) {
    Goal.Metric metric = classes.length == 0 ? Goal.Metric.ABSOLUTE_ERROR : Goal.Metric.ACCURACY;
    return new Goal(metric, false, Arrays.stream(classes).map(each -> 1).toArray());
  }

  /** Scores any model's forecast by this one's {@code OTHER} metric. Higher is better. */
  default double score(double[] labels, Forecast forecast) {
    return Double.NaN;
  }

  /** Says that the model is done with. Java's collector cannot see the memory of a Python one. */
  default void release() {}
}
