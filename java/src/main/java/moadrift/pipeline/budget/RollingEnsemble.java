package moadrift.pipeline.budget;

import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.Deque;
import moadrift.core.Block;
import moadrift.core.Model;
import moadrift.core.Setting;
import moadrift.pipeline.Examples;

/**
 * A few small models of the latest labelled rows, of which the oldest is replaced in turn. So it
 * stays current for a small part of what refitting a whole model that often would cost.
 */
final class RollingEnsemble implements Serializable {
  private static final long serialVersionUID = 1L;

  /** However few the training rows, a fit for every label or two would teach nothing more. */
  private static final int LEAST_PERIOD = 5;

  /**
   * How many rows it learns from, and how it is renewed.
   *
   * @param span the labelled rows that a model is fitted on, as a multiple of the training rows
   * @param period the labels between fits, likewise
   * @param size see {@link moadrift.core.Learner#fit}
   */
  record Plan(double span, double period, int models, double size) implements Serializable {}

  private final Plan plan;
  private final int span;
  private final int period;
  private final Deque<CachedModel> members = new ArrayDeque<>();
  private int newLabels;
  private long fittedAt;
  private int seedOffset;

  RollingEnsemble(Plan plan, int scale, long row) {
    this.plan = plan;
    period = Math.max(LEAST_PERIOD, (int) (plan.period * scale));
    span = Math.max(period, (int) (plan.span * scale));
    fittedAt = row;
  }

  void countLabel() {
    newLabels++;
  }

  boolean isDue() {
    return newLabels >= period;
  }

  /** Replaces the oldest model; false if no new one could be fitted. */
  boolean refit(Examples examples, Setting setting, long row) {
    // Models of much the same rows add to each other only if their seeds differ.
    seedOffset = (seedOffset + 1) % plan.models;
    Model model =
        setting.learner().refit(examples.latest(span), setting.seed() + seedOffset, plan.size);
    long lifetime = (plan.models + 1) * (row - fittedAt);
    newLabels = 0;
    fittedAt = row;
    if (model == null) {
      return false;
    }
    members.add(new CachedModel(model, (int) Math.min(Integer.MAX_VALUE, lifetime)));
    if (members.size() > plan.models) {
      members.remove().release();
    }
    return true;
  }

  /** Votes on the first of the rows. */
  void vote(Block coming, Votes votes, int voter) {
    members.forEach(member -> member.vote(coming, votes, voter, 1.0 / members.size()));
  }

  void release() {
    members.forEach(CachedModel::release);
  }
}
