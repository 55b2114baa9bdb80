package moadrift.pipeline.budget;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import moadrift.core.Block;
import moadrift.core.Setting;
import moadrift.pipeline.Examples;

/**
 * What predicts under the budget handling: the first model, models of short and of long memory,
 * and the nearest labelled rows. Until the first refit, the first model is alone.
 */
final class Committee implements Serializable {
  private static final long serialVersionUID = 1L;

  private static final Memory.Plan SHORT = new Memory.Plan(0.2, 0.02, 3, 0.06);
  private static final Memory.Plan LONG = new Memory.Plan(3, 0.075, 4, 0.05);
  private static final double FIRST_MODEL_WEIGHT = 2;
  private static final double MEMORY_WEIGHT = 1;
  private static final double NEIGHBOUR_WEIGHT = 0.5;

  private final Member first;
  private final Setting setting;
  private final Part without;
  private final List<Memory> memories;
  private final Examples examples;
  private final Weights weights;
  private Neighbours neighbours;
  private boolean refitted;

  Committee(Member first, Block training, int scale, Setting setting, Part without) {
    this.first = first;
    this.setting = setting;
    this.without = without;
    List<Memory.Plan> plans = switch (without) {
      case SHORT_MEMORY -> List.of(LONG);
      case LONG_MEMORY -> List.of(SHORT);
      default -> List.of(SHORT, LONG);
    };
    memories = plans.stream().map(plan -> new Memory(plan, scale, training.size())).toList();
    examples = new Examples((int) (LONG.span() * scale), training);
    double[] start = new double[1 + memories.size() + Neighbours.VOTERS];
    Arrays.fill(start, NEIGHBOUR_WEIGHT);
    Arrays.fill(start, 1, 1 + memories.size(), MEMORY_WEIGHT);
    start[0] = FIRST_MODEL_WEIGHT;
    weights = new Weights(start);
  }

  /** The votes on the first of the rows. */
  Poll poll(Block coming) {
    Poll poll = new Poll(1 + memories.size() + Neighbours.VOTERS);
    first.vote(coming, poll, 0, 1);
    for (int i = 0; i < memories.size(); i++) {
      memories.get(i).vote(coming, poll, 1 + i);
    }
    if (refitted && without != Part.NEIGHBOURS) {
      neighbours.vote(coming, poll, 1 + memories.size());
    }
    return poll;
  }

  Weights.Verdict count(Poll poll) {
    return weights.count(poll);
  }

  /** The poll was taken before the label was known, so no voter is judged on what it has learnt. */
  void learn(Block row, Poll poll, double label) {
    if (without != Part.WEIGHTS) {
      weights.learn(poll, label);
    }
    examples.add(row, label);
    neighbours = new Neighbours(examples.latest(Neighbours.ROWS), setting.nominal());
    memories.forEach(Memory::countLabel);
  }

  void forgetBefore(long row) {
    if (without != Part.FORGETTING) {
      examples.forgetBefore(row);
    }
  }

  boolean refitIsDue() {
    return memories.stream().anyMatch(Memory::isDue);
  }

  void refit(long row) {
    memories.stream().filter(Memory::isDue).forEach(due -> due.refit(examples, setting, row));
    refitted = true;
  }

  void release() {
    first.release();
    memories.forEach(Memory::release);
  }
}
