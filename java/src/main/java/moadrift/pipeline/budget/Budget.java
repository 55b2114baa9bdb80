package moadrift.pipeline.budget;

import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import moadrift.core.Alarm;
import moadrift.core.Block;
import moadrift.core.Setting;
import moadrift.loop.EventSink;
import moadrift.loop.Labels;
import moadrift.pipeline.Handling;
import moadrift.pipeline.budget.QueryStrategy.Reason;
import moadrift.pipeline.budget.VoteWeights.Winner;

/**
 * Active learning within a budget of labels: a {@link Committee} predicts, and alarms tell the
 * {@link QueryStrategy} when labels are worth asking for. The watched model is the first one.
 */
public final class Budget implements Handling {
  private static final long serialVersionUID = 1L;

  /** Beyond this, more training rows would only make it slower to react. */
  private static final int LARGEST_SCALE = 5000;

  /** A requested row, with what was said of it before its label was known. */
  private record Query(Block row, Votes votes, double prediction, Reason reason)
      implements Serializable {}

  private final double budget;
  private final Part without;
  private final Deque<Long> alarmsAhead = new ArrayDeque<>();
  private final Map<Long, Query> queries = new HashMap<>();
  private final ErrorCusum errors = new ErrorCusum();
  private Committee committee;
  private QueryStrategy strategy;
  private long rows;

  public Budget(double budget, Part without) {
    this.budget = budget;
    this.without = without;
  }

  @Override
  public void start(Block training, Setting setting) {
    int scale = Math.min(training.size(), LARGEST_SCALE);
    committee = new Committee(training, scale, setting, without);
    strategy = new QueryStrategy(budget, scale, setting.seed(), without);
    rows = training.size();
  }

  @Override
  public Block watchedPredictions(Block block, boolean withConfidence) {
    return committee.first().predictions(block);
  }

  @Override
  public boolean keepsWatchedModel() {
    return true;
  }

  @Override
  public void alarm(Alarm alarm) {
    if (without != Part.ALARMS) {
      alarmsAhead.add(alarm.row());
    }
  }

  /** Stops at the first row that it asks about, whose label may serve the very next row. */
  @Override
  public double[] predict(Block scanned, int from, int to, EventSink events) {
    Block features = scanned.features();
    DoubleStream.Builder predictions = DoubleStream.builder();
    List<Votes> cast = new ArrayList<>();
    boolean stop = false;
    for (int i = from; i < to && !stop; i++, rows++) {
      Block coming = features.skip(i);
      Votes votes = committee.vote(coming);
      Winner winner = committee.count(votes);
      cast.add(votes);
      predictions.add(winner.label());
      if (!alarmsAhead.isEmpty() && alarmsAhead.peek() == rows) {
        alarmsAhead.remove();
        strategy.startBurst();
      }
      Reason reason = strategy.choose(winner.margin(), errors.likelihoodRatio());
      if (reason != Reason.NONE) {
        queries.put(rows, new Query(coming.head(1).compact(), votes, winner.label(), reason));
        events.request(rows, rows + 1);
      }
      stop = reason != Reason.NONE || committee.refitIsDue();
    }
    if (events.wantsProbabilities()) {
      events.probabilities(committee.probabilities(features.skip(from).head(cast.size()), cast));
    }
    return predictions.build().toArray();
  }

  @Override
  public Block act(EventSink events) {
    if (committee.refitIsDue() && committee.refit(rows)) {
      events.refitted();
    }
    return null;
  }

  /** Refits wait for the next row, so that labels which come together share one. */
  @Override
  public Block receive(Labels labels, EventSink events) {
    long row = labels.rows()[0];
    Query query = queries.remove(row);
    double label = labels.values()[0];
    if (!Double.isNaN(label)) {
      committee.learn(query.row, query.votes, label);
      if (query.reason == Reason.CHECK && errors.check(row, query.prediction != label)) {
        committee.forgetBefore(errors.riseStart());
        strategy.startBurst();
      }
    }
    return null;
  }

  @Override
  public double[] peek(Block block) {
    return IntStream.range(0, block.size())
        .mapToDouble(row -> committee.count(committee.vote(block.skip(row))).label()).toArray();
  }

  @Override
  public int reach() {
    return 1;
  }

  @Override
  public void release() {
    if (committee != null) {
      committee.release();
    }
  }
}
