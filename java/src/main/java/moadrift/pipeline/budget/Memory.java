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
final class Memory implements Serializable {
  private static final long serialVersionUID = 1L;

  /** However few the training rows, a fit for every label or two would teach nothing more. */
  private static final int LEAST_PERIOD = 5;

  /**
   * How much it remembers, and how it is renewed.
   *
   * @param span the labelled rows that a model is fitted on, as a multiple of the training rows
   * @param period the labels between fits, likewise
   * @param size see {@link moadrift.core.Learner#fit}
   */
  record Plan(double span, double period, int seats, double size) implements Serializable {}

  private final Plan plan;
  private final int span;
  private final int period;
  private final Deque<Member> members = new ArrayDeque<>();
  private int newLabels;
  private long fittedAt;
  private int seat;

  Memory(Plan plan, int scale, long row) {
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

  void refit(Examples examples, Setting setting, long row) {
    // Models of much the same rows add to each other only if their seeds differ.
    seat = (seat + 1) % plan.seats;
    Model model = setting.learner().fit(examples.latest(span), setting.seed() + seat, plan.size);
    long lifetime = (plan.seats + 1) * (row - fittedAt);
    members.add(new Member(model, (int) Math.min(Integer.MAX_VALUE, lifetime)));
    if (members.size() > plan.seats) {
      members.remove().release();
    }
    newLabels = 0;
    fittedAt = row;
  }

  /** Votes on the first of the rows. */
  void vote(Block coming, Poll poll, int voter) {
    members.forEach(member -> member.vote(coming, poll, voter, 1.0 / members.size()));
  }

  void release() {
    members.forEach(Member::release);
  }
}
