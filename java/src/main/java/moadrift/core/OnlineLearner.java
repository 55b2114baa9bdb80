package moadrift.core;

import java.io.Serializable;

/** Makes models that go on learning, such as MOA's Hoeffding trees. */
public interface OnlineLearner extends Serializable {
  /** A model that is changed by each row that it learns. */
  interface OnlineModel extends Model {
    void learn(Block rows, double[] weights);
  }

  /** A model that has learnt nothing, for the classes and categories that the rows show. */
  OnlineModel untrained(Block rows, int seed);
}
