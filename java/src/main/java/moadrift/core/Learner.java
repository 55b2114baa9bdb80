package moadrift.core;

import java.io.Serializable;

/** Fits models: a MOA classifier or a scikit-learn estimator. */
public interface Learner extends Serializable {
  /**
   * Fits a new model on rows that all have a label.
   *
   * @param size the share of an ensemble's members to fit; other learners ignore it
   */
  Model fit(Block rows, int seed, double size);

  /** As {@link #fit} while a model is serving: null if fitting fails or cannot change the model. */
  default Model refit(Block rows, int seed, double size) {
    return fit(rows, seed, size);
  }
}
