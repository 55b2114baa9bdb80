package moadrift.core;

import java.io.Serializable;

/**
 * What a detector knows before its first row.
 *
 * @param nominal one flag per feature
 * @param learner fits models of the same kind as the one being watched
 * @param trees makes Hoeffding trees, for a method that is defined on them
 */
public record Setting(boolean[] nominal, Learner learner, OnlineLearner trees, int seed)
    implements Serializable {
  public int width() {
    return nominal.length;
  }
}
