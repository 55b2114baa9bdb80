package moadrift.loop;

import java.io.Serializable;
import java.util.Map;

/** The quality of predictions so far. Rows without a label are not scored; undefined is NaN. */
public interface Scorer extends Serializable {
  void add(double label, double prediction);

  /** The metrics by the names that results give them. */
  Map<String, Double> metrics();

  /** The recall of each class that occurred, by its code. */
  default Map<Double, Double> recalls() {
    return Map.of();
  }
}
