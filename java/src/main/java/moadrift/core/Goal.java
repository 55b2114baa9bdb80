package moadrift.core;

import java.io.Serializable;

/**
 * What a model is meant to be good at, which whatever takes its place must respect.
 *
 * @param balanced whether it weighs each class by the inverse of its share of the rows
 * @param weights a further weight for each of the classes that were asked about
 */
public record Goal(Metric metric, boolean balanced, double[] weights) implements Serializable {
  /** {@code OTHER} is any that only {@link Model#score} can compute. */
  public enum Metric { ACCURACY, BALANCED_ACCURACY, ABSOLUTE_ERROR, SQUARED_ERROR, OTHER }
}
