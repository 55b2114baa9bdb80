package moadrift.pipeline.budget;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import moadrift.core.Block;
import moadrift.core.Model;
import moadrift.core.Setting;
import moadrift.pipeline.Examples;

/**
 * The original model, corrected by the labels that have come. To the original's scores it adds, by
 * the weights of a {@link Stack}: those scores again, which calibrates them; the way from them to
 * the scores of two {@link Refit}s; and the {@link Residuals}.
 */
final class Challenger implements Serializable {
  static final int REFITS = 2;
  private static final long serialVersionUID = 1L;
  private static final int INPUTS = 1 + REFITS + Residuals.FADING.length + Residuals.LOCAL;

  /** The short memory holds as many labelled rows as there are training rows, within these. */
  private static final int LEAST_SHORT = 200;
  private static final int MOST_SHORT = 1500;

  /** The long memory holds the training rows, and so many short memories more. */
  private static final int LONG_MORE = 3;

  /** How often each is refitted while its rows are replaced once. */
  private static final int SHORT_FITS = 25;
  private static final int LONG_FITS = 40;

  /** The share of the short memory that is never forgotten, and its least rows of each class. */
  private static final double LEAST_KEPT = 0.15;
  private static final int LEAST_OF_A_CLASS = 10;

  private final Target target;
  private final Setting setting;
  private final Part without;
  private final Examples examples;
  private final List<Refit> refits;
  private final Stack stack = new Stack(INPUTS);
  private final int mostShortRows;
  private Residuals residuals;
  private int shortRows;

  Challenger(Target target, Block training, Setting setting, Part without) {
    this.target = target;
    this.setting = setting;
    this.without = without;
    int recent = Math.max(LEAST_SHORT, Math.min(MOST_SHORT, training.size()));
    int all = training.size() + LONG_MORE * recent;
    mostShortRows = recent;
    shortRows = mostShortRows;
    examples = new Examples(all, training);
    refits = List.of(
        new Refit(0, recent / SHORT_FITS, target), new Refit(1, all / LONG_FITS, target));
    residuals = new Residuals(setting.nominal());
  }

  /** Gives an entry the weights and residuals of this moment. */
  void stamp(Entry entry) {
    entry.weights = stack.weights();
    entry.residuals = residuals;
  }

  void keep(Entry entry) {
    refits.forEach(refit -> refit.keep(entry));
  }

  /** What it made of a row when that was predicted. It also prepares for the rows to come. */
  double[] estimate(Entry entry, List<Entry> coming) {
    return combined(entry, inputs(entry, coming), entry.weights);
  }

  /** Learns a label, and returns what it had estimated for that row. */
  double[] learn(Entry entry, double label, List<Entry> coming, double lateLabels) {
    double[] outcome = target.outcome(label, entry.estimate);
    double[][] inputs = inputs(entry, coming);
    stack.learn(inputs, target.slope(label, combined(entry, inputs, stack.weights())), lateLabels);
    residuals = residuals.with(
        new Residuals.Example(entry.row, entry.features, outcome, entry.estimate), target.size());
    examples.add(Block.of(entry.features, entry.features.length).at(entry.row), label);
    refits.forEach(Refit::countLabel);
    shortRows = Math.min(mostShortRows, shortRows + 1);
    return combined(entry, inputs, entry.weights);
  }

  /** Drops from the short memory what came before a change. The long one keeps it. */
  void forgetBefore(long row) {
    if (without != Part.FORGETTING) {
      int kept = Math.max((int) (LEAST_KEPT * mostShortRows), examples.countFrom(row));
      shortRows = Math.min(shortRows, kept);
    }
  }

  /** Renews the refitted models that are due, and returns how many. */
  int renew(List<Entry> coming) {
    int renewed = 0;
    if (without != Part.SHORT_MEMORY && refits.get(0).isDue()) {
      renewed += refits.get(0).renew(shortMemory(), setting, coming) ? 1 : 0;
    }
    if (without != Part.LONG_MEMORY && refits.get(1).isDue()) {
      renewed += refits.get(1).renew(examples.latest(Integer.MAX_VALUE), setting, coming) ? 1 : 0;
    }
    return renewed;
  }

  /** The latest labelled rows. Older rows make up a class that is short, lest it be ruled out. */
  private Block shortMemory() {
    if (setting.learner().regresses()) {
      return examples.latest(shortRows);
    }
    Block all = examples.latest(Integer.MAX_VALUE);
    Map<Double, Integer> counts = new HashMap<>();
    boolean[] kept = new boolean[all.size()];
    for (int row = all.size() - 1; row >= 0; row--) {
      kept[row] = counts.merge(all.labels()[row], 1, Integer::sum) <= LEAST_OF_A_CLASS
          || row >= all.size() - shortRows;
    }
    return all.select(row -> kept[row]);
  }

  private double[][] inputs(Entry entry, List<Entry> coming) {
    double[] base = target.scores(entry.estimate);
    List<double[]> inputs = new ArrayList<>(INPUTS);
    inputs.add(Vec.of(base.length, c -> base[c] - target.neutralScore()));
    for (int i = 0; i < REFITS; i++) {
      Refit refit = refits.get(i);
      refit.estimate(entry, coming.subList(0, Math.min(coming.size(), lookahead(refit))));
      double[] way = target.scores(entry.refitted[i]);
      Vec.add(way, -1, base);
      inputs.add(way);
    }
    inputs.addAll(Arrays.asList(entry.residuals.running(target)));
    inputs.addAll(Arrays.asList(without == Part.NEIGHBOURS
        ? new double[Residuals.LOCAL][base.length]
        : entry.residuals.local(target, entry.features)));
    return inputs.toArray(double[][]::new);
  }

  /** Estimates past a model's retirement are wasted. This is its life at the default budget. */
  private static int lookahead(Refit refit) {
    return 12 * refit.period();
  }

  private double[] combined(Entry entry, double[][] inputs, double[] weights) {
    double[] scores = target.scores(entry.estimate);
    for (int i = 0; i < INPUTS; i++) {
      Vec.add(scores, weights[i], inputs[i]);
    }
    return target.estimate(scores);
  }

  /** All that Python's {@code Corrected} needs to predict as this does now, under its names. */
  Map<String, Object> parts(Model original) {
    double[] weights = stack.weights();
    double[] offset = Vec.of(target.size(), c -> -weights[0] * target.neutralScore());
    double[][] running = residuals.running(target);
    for (int i = 0; i < running.length; i++) {
      Vec.add(offset, weights[1 + REFITS + i], running[i]);
    }
    List<Model> models = new ArrayList<>(List.of(original));
    List<double[]> modelWeights = new ArrayList<>(List.of(target.originalWeights()));
    DoubleStream.Builder used = DoubleStream.builder().add(weights[0]);
    for (int i = 0; i < REFITS; i++) {
      if (refits.get(i).model() != null) {
        models.add(refits.get(i).model());
        modelWeights.add(refits.get(i).classWeights());
        used.add(weights[1 + i]);
      }
    }
    Arrays.stream(weights, INPUTS - Residuals.LOCAL, INPUTS).forEach(used);
    Map<String, Object> parts = new HashMap<>(target.parts());
    parts.putAll(residuals.parts(target.size()));
    parts.putAll(Map.of("models", models, "weights", used.build().toArray(), "offset", offset));
    parts.put("model_weights", modelWeights.stream()
        .map(own -> Vec.of(target.size(), c -> Vec.weight(own, c)))
        .toArray(double[][]::new));
    return parts;
  }

  void release() {
    refits.forEach(Refit::release);
  }
}
