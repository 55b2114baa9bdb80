package moadrift.pipeline.budget;

import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import moadrift.core.Block;
import moadrift.core.Forecast;
import moadrift.core.Model;
import moadrift.core.Setting;

/**
 * A model of the original's kind on the latest labelled rows, renewed as labels come. It predicts
 * only when an estimate is needed, and then for many rows at once.
 */
final class Refit implements Serializable {
  private static final long serialVersionUID = 1L;

  /** The share of a forest's trees that it fits. */
  private static final double SIZE = 0.2;

  /** However few the training rows, a fit for every label or two would teach nothing more. */
  private static final int LEAST_PERIOD = 10;

  private final int place;
  private final int period;
  private final Target target;
  /** Rows that were predicted while this model was current, and that it has yet to estimate. */
  private final Deque<Entry> backlog = new ArrayDeque<>();
  private Model model;
  private double[] classWeights;
  private int newLabels;
  private int fits;

  /** A fit is due after {@code period} labels. */
  Refit(int place, int period, Target target) {
    this.place = place;
    this.period = Math.max(LEAST_PERIOD, period);
    this.target = target;
  }

  Model model() {
    return model;
  }

  double[] classWeights() {
    return classWeights;
  }

  int period() {
    return period;
  }

  /** Notes a row that has been predicted. Before the first fit, the original stands in. */
  void keep(Entry entry) {
    while (!backlog.isEmpty() && backlog.peek().closed) {
      backlog.remove();
    }
    if (model == null) {
      entry.refitted[place] = entry.estimate;
    } else if (entry.refitted[place] == null) {
      backlog.add(entry);
    }
  }

  /** Gives an entry its estimate, and in the same call the backlog and the rows that follow. */
  void estimate(Entry entry, List<Entry> coming) {
    if (model == null) {
      entry.refitted[place] = entry.estimate;
    } else if (entry.refitted[place] == null) {
      catchUp(coming);
    }
  }

  private void catchUp(List<Entry> coming) {
    List<Entry> entries = new ArrayList<>(backlog);
    entries.addAll(coming);
    entries.removeIf(entry -> entry.closed || entry.refitted[place] != null);
    backlog.clear();
    if (!entries.isEmpty()) {
      Forecast forecast =
          model.forecast(Block.of(entries.stream().map(x -> x.features).toArray(double[][]::new)));
      for (int i = 0; i < entries.size(); i++) {
        entries.get(i).refitted[place] = target.estimate(forecast, i, classWeights);
      }
    }
  }

  void countLabel() {
    newLabels++;
  }

  boolean isDue() {
    return newLabels >= period;
  }

  /** Fits a new model on the rows; false if it could not. */
  boolean renew(Block rows, Setting setting, List<Entry> coming) {
    newLabels = 0;
    // Models of much the same rows add to each other only if their seeds differ.
    int seed = setting.seed() + Challenger.REFITS * fits++ + place;
    Model fresh = setting.learner().refit(rows, seed, SIZE);
    if (fresh == null) {
      return false;
    }
    catchUp(List.of());
    coming.forEach(entry -> entry.refitted[place] = null);
    release();
    model = fresh;
    classWeights = target.weightsOfFit(rows.labels());
    return true;
  }

  void release() {
    if (model != null) {
      model.release();
    }
  }
}
