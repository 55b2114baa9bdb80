package moadrift.core;

import java.io.Serializable;

/** Fits models: classifiers or regressors, of MOA or of scikit-learn. */
public interface Learner extends Serializable {
  /**
   * Fits a new model on rows that all have a label.
   *
   * @param size the share of an ensemble's members to fit; other learners ignore it
   */
  Model fit(Block rows, int seed, double size);

  /** Whether labels and predictions are the target's own numbers, and not classes. */
  default boolean regresses() {
    return false;
  }

  /** As {@link #fit}, for a model that goes on learning, even of classes that these rows lack. */
  default OnlineLearner.OnlineModel fitOnline(Block rows, int seed) {
    throw new InputException("this model cannot learn row by row; expected a real one that can");
  }

  /** As {@link #fit} while a model is serving: null if fitting fails or cannot change the model. */
  default Model refit(Block rows, int seed, double size) {
    return fit(rows, seed, size);
  }
}
