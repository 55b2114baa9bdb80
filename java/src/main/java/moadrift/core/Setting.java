package moadrift.core;

import java.io.Serializable;

/**
 * What a detector knows before its first row.
 *
 * @param nominal one flag per feature
 * @param learner fits models of the same kind as the one being watched
 * @param trees makes Hoeffding trees, for a method that is defined on them
 * @param threads the most that the detector may use; its alarms must not depend on that
 * @param clock whether rows end in one more value: their local time, in seconds since 1970
 */
public record Setting(
    boolean[] nominal, Learner learner, OnlineLearner trees, int seed, int threads, boolean clock)
    implements Serializable {
  public Setting(boolean[] nominal, Learner learner, OnlineLearner trees, int seed) {
    this(nominal, learner, trees, seed, 1, false);
  }

  public Setting withThreads(int count) {
    return new Setting(nominal, learner, trees, seed, count, clock);
  }

  public Setting withClock(boolean given) {
    return new Setting(nominal, learner, trees, seed, threads, given);
  }

  public Setting withoutLearners() {
    return new Setting(nominal, null, null, seed, threads, clock);
  }

  public int width() {
    return nominal.length;
  }
}
