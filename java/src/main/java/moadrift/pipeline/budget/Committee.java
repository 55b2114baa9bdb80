package moadrift.pipeline.budget;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import moadrift.core.Block;
import moadrift.core.Probabilities;
import moadrift.core.Setting;
import moadrift.pipeline.Examples;

/**
 * What predicts under the budget handling: the first model, ensembles of few and of many recent
 * labels, and the nearest labelled rows. Until the first refit, the first model is alone.
 */
final class Committee implements Serializable {
  private static final long serialVersionUID = 1L;

  private static final RollingEnsemble.Plan SHORT = new RollingEnsemble.Plan(0.2, 0.02, 3, 0.06);
  private static final RollingEnsemble.Plan LONG = new RollingEnsemble.Plan(3, 0.075, 4, 0.05);
  private static final double FIRST_MODEL_WEIGHT = 2;
  private static final double ENSEMBLE_WEIGHT = 1;
  private static final double NEIGHBOUR_WEIGHT = 0.5;

  private final CachedModel first;
  private final Setting setting;
  private final Part without;
  private final List<RollingEnsemble> ensembles;
  private final Examples examples;
  private final VoteWeights weights;
  private double[] classes;
  private Neighbours neighbours;
  private boolean refitted;

  Committee(Block training, int scale, Setting setting, Part without) {
    first = new CachedModel(
        setting.learner().fit(training.labelled(), setting.seed(), 1), Integer.MAX_VALUE);
    classes = training.classes();
    this.setting = setting;
    this.without = without;
    List<RollingEnsemble.Plan> plans = switch (without) {
      case SHORT_MEMORY -> List.of(LONG);
      case LONG_MEMORY -> List.of(SHORT);
      default -> List.of(SHORT, LONG);
    };
    ensembles =
        plans.stream().map(plan -> new RollingEnsemble(plan, scale, training.size())).toList();
    examples = new Examples((int) (LONG.span() * scale), training);
    double[] start = new double[1 + ensembles.size() + Neighbours.VOTERS];
    Arrays.fill(start, NEIGHBOUR_WEIGHT);
    Arrays.fill(start, 1, 1 + ensembles.size(), ENSEMBLE_WEIGHT);
    start[0] = FIRST_MODEL_WEIGHT;
    weights = new VoteWeights(start);
  }

  CachedModel first() {
    return first;
  }

  /** The votes on the first of the rows. */
  Votes vote(Block coming) {
    Votes votes = new Votes(1 + ensembles.size() + Neighbours.VOTERS);
    first.vote(coming, votes, 0, 1);
    for (int i = 0; i < ensembles.size(); i++) {
      ensembles.get(i).vote(coming, votes, 1 + i);
    }
    if (refitted && without != Part.NEIGHBOURS) {
      neighbours.vote(coming, votes, 1 + ensembles.size());
    }
    return votes;
  }

  VoteWeights.Winner count(Votes votes) {
    return weights.count(votes);
  }

  /** The first model's own while it is alone, and then those of the votes on the rows. */
  Probabilities probabilities(Block rows, List<Votes> cast) {
    return refitted
        ? Probabilities.join(cast.stream().map(x -> weights.probabilities(x, classes)).toList())
        : first.model().probabilities(rows);
  }

  /** The votes were cast before the label was known, so no voter is judged on what it learnt. */
  void learn(Block row, Votes votes, double label) {
    if (without != Part.WEIGHTS) {
      weights.learn(votes, label);
    }
    examples.add(row, label);
    classes = DoubleStream.concat(Arrays.stream(classes), DoubleStream.of(label))
        .distinct().toArray();
    neighbours = new Neighbours(examples.latest(Neighbours.ROWS), setting.nominal());
    ensembles.forEach(RollingEnsemble::countLabel);
  }

  void forgetBefore(long row) {
    if (without != Part.FORGETTING) {
      examples.forgetBefore(row);
    }
  }

  boolean refitIsDue() {
    return ensembles.stream().anyMatch(RollingEnsemble::isDue);
  }

  /** Renews the ensembles that are due; false if none of them got a new model. */
  boolean refit(long row) {
    boolean renewed = false;
    for (RollingEnsemble ensemble : ensembles) {
      renewed |= ensemble.isDue() && ensemble.refit(examples, setting, row);
    }
    refitted |= renewed;
    return renewed;
  }

  void release() {
    first.release();
    ensembles.forEach(RollingEnsemble::release);
  }
}
