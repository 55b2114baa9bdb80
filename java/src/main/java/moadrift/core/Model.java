package moadrift.core;

import java.io.Serializable;

/** A fitted classifier. Predicting does not change it. */
public interface Model extends Serializable {
  /** Returns the rows with their predictions and, if asked, the confidence in each, or NaN. */
  Block predict(Block rows, boolean withConfidence);

  /** Says that the model is done with. Java's collector cannot see the memory of a Python one. */
  default void release() {}
}
