package moadrift.core;

import java.io.Serializable;

/** A fitted classifier. Predicting does not change it. */
public interface Model extends Serializable {
  /** Returns the rows with their predictions and, if asked, the confidence in each, or NaN. */
  Block predict(Block rows, boolean withConfidence);

  /** Each class's probability for each row, where the model can tell. */
  default Probabilities probabilities(Block rows) {
    return Probabilities.unknown(rows.size());
  }

  /** Says that the model is done with. Java's collector cannot see the memory of a Python one. */
  default void release() {}
}
