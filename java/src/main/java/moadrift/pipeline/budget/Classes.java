package moadrift.pipeline.budget;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import moadrift.core.Forecast;
import moadrift.core.Goal;
import moadrift.core.Model;
import moadrift.core.Probabilities;

/**
 * A target of classes. Estimates are probabilities with a model's class weights taken out, and
 * decisions put the original model's weights and threshold back in.
 */
final class Classes implements Target {
  private static final long serialVersionUID = 1L;

  /** Is added to a probability before its logarithm, so that no model can veto a class. */
  private static final double SMOOTHING = 0.08;
  private static final double VOTE = 2;
  private static final double LEAST_LIKELIHOOD = 0.002;

  private final Model original;
  /** In the order of their appearance, so that no result depends on how they are coded. */
  private final List<Double> codes = new ArrayList<>();
  private final double[] originalWeights;
  private double[] counts = new double[0];
  private double total;
  private Goal goal;
  // Of two classes, the original's threshold on the second's probability lies between these.
  private double highestRefused;
  private double lowestAccepted = 1;

  Classes(Model original, double[] trainingLabels) {
    this.original = original;
    Arrays.stream(trainingLabels).forEach(label -> count(label, 1));
    originalWeights = weightsOfFit(trainingLabels);
  }

  @Override
  public Goal.Metric metric() {
    return goal.metric();
  }

  @Override
  public int size() {
    return codes.size();
  }

  @Override
  public void count(double label, double rows) {
    int place = place(label);
    counts[place] += rows;
    total += rows;
  }

  @Override
  public double[] observe(Forecast forecast, int row) {
    double[] own = estimate(forecast, row, new double[0]);
    if (size() == 2 && forecast.predictions()[row] == codes.get(1)) {
      lowestAccepted = Math.min(lowestAccepted, own[1]);
    } else if (size() == 2) {
      highestRefused = Math.max(highestRefused, own[1]);
    }
    return normalised(c -> own[c] / Vec.weight(originalWeights, c));
  }

  @Override
  public double[] weightsOfFit(double[] labels) {
    double[] rows = new double[size()];
    Arrays.stream(labels).forEach(label -> rows[place(label)]++);
    return each(
        c -> goal.weights()[c] * (goal.balanced() ? labels.length / Math.max(1, rows[c]) : 1));
  }

  @Override
  public double[] originalWeights() {
    return originalWeights;
  }

  @Override
  public double[] estimate(Forecast forecast, int row, double[] weights) {
    boolean known = forecast.probabilities().classes().length > 0;
    double[] named =
        known ? forecast.probabilities().classes() : new double[] {forecast.predictions()[row]};
    int[] places = Arrays.stream(named).mapToInt(this::place).toArray();
    double[] shares = new double[size()];
    for (int i = 0; i < places.length; i++) {
      shares[places[i]] = known ? forecast.probabilities().rows()[row][i] : 1;
    }
    return normalised(c -> shares[c] / Vec.weight(weights, c));
  }

  @Override
  public double[] estimate(double[] scores) {
    double highest = Arrays.stream(scores).max().orElseThrow();
    return normalised(c -> Math.exp(scores[c] - highest));
  }

  @Override
  public double[] outcome(double label, double[] expected) {
    int place = place(label);
    return each(c -> c == place ? 1 : 0);
  }

  @Override
  public double[] scores(double[] estimate) {
    return each(c -> Math.log(Vec.at(estimate, c) + smoothing(c)));
  }

  /** Less for a rare class, whose probabilities are small. */
  private double smoothing(int c) {
    return SMOOTHING * Math.min(1, 2 * size() * share(c));
  }

  @Override
  public double neutralScore() {
    return 0;
  }

  @Override
  public double correction(double outcomes, double estimates, double weights, double caution) {
    return Math.log((outcomes + caution) / (estimates + caution));
  }

  @Override
  public double[] vote(double[] outcome, double[] expected) {
    return each(c -> VOTE * Vec.at(outcome, c));
  }

  @Override
  public boolean agree(double[] first, double[] second) {
    return Vec.argmax(first) == Vec.argmax(second);
  }

  @Override
  public double decide(double[] estimate) {
    return codes.get(Vec.argmax(merits(estimate)));
  }

  @Override
  public double margin(double[] estimate) {
    double[] merits = merits(estimate);
    Arrays.sort(merits);
    return merits[size() - 1] - (size() > 1 ? merits[size() - 2] : 0);
  }

  private double[] merits(double[] estimate) {
    double[] weights = decisionWeights();
    return normalised(c -> Vec.at(estimate, c) * weights[c]);
  }

  /** The class with the highest product of this and its probability is predicted. */
  private double[] decisionWeights() {
    double threshold = threshold();
    double[] weights = classWeights();
    if (threshold != 0.5) {
      weights[0] *= threshold;
      weights[1] *= 1 - threshold;
    }
    return weights;
  }

  /** The original's, or balanced ones if it has none and the metric asks for them. */
  private double[] classWeights() {
    boolean plain = threshold() == 0.5 && Arrays.stream(goal.weights()).allMatch(x -> x == 1);
    boolean balanced = goal.balanced() || plain && metric() == Goal.Metric.BALANCED_ACCURACY;
    return each(c -> goal.weights()[c] / (balanced ? share(c) : 1));
  }

  /** One half, unless the original's own predictions have shown another. */
  private double threshold() {
    boolean shown = size() == 2 && highestRefused < lowestAccepted
        && (highestRefused > 0.5 || lowestAccepted < 0.5);
    return shown ? (highestRefused + lowestAccepted) / 2 : 0.5;
  }

  @Override
  public Probabilities probabilities(double[][] estimates) {
    double[] sorted = Arrays.stream(codes()).sorted().toArray();
    int[] places = Arrays.stream(sorted).mapToInt(this::place).toArray();
    double[] weights = classWeights();
    return new Probabilities(sorted, Arrays.stream(estimates)
        .map(row -> normalised(i -> Vec.at(row, places[i]) * weights[places[i]]))
        .toArray(double[][]::new));
  }

  @Override
  public double logLikelihoodRatio(double label, double[] estimate, double[] rival) {
    int place = place(label);
    return Math.log((Vec.at(estimate, place) + LEAST_LIKELIHOOD)
        / (Vec.at(rival, place) + LEAST_LIKELIHOOD));
  }

  @Override
  public double loss(double label, double prediction) {
    if (label == prediction || metric() != Goal.Metric.BALANCED_ACCURACY) {
      return label == prediction ? 0 : 1;
    }
    double rarest = Arrays.stream(counts).filter(count -> count > 0).min().orElseThrow();
    return rarest / Math.max(rarest, counts[place(label)]);
  }

  @Override
  public boolean isWrong(double label, double prediction) {
    return label != prediction;
  }

  /** Half of the curvature is the gradient's own square, which tames steps after a surprise. */
  @Override
  public Slope slope(double label, double[] estimate) {
    double[] outcome = outcome(label, estimate);
    double[] gradient = each(c -> outcome[c] - estimate[c]);
    double[][] curvature = new double[size() + 1][];
    Arrays.setAll(curvature, k -> k == size() ? each(c -> Math.sqrt(0.5) * gradient[c])
        : each(c -> Math.sqrt(0.5 * estimate[k]) * ((c == k ? 1 : 0) - estimate[c])));
    return new Slope(gradient, curvature);
  }

  @Override
  public Map<String, Object> parts() {
    return Map.of("codes", codes(), "smoothing", each(this::smoothing),
        "class_weights", classWeights(), "decision_weights", decisionWeights());
  }

  private double[] codes() {
    return each(codes::get);
  }

  private double share(int c) {
    return (counts[c] + 1) / (total + size());
  }

  /** A class that is new gets the next place. */
  private int place(double label) {
    int place = codes.indexOf(label + 0.0);
    if (place >= 0) {
      return place;
    }
    codes.add(label + 0.0);
    counts = Arrays.copyOf(counts, size());
    goal = original.goal(codes());
    return size() - 1;
  }

  /** Values that say nothing, being all 0 or not numbers, become equal shares. */
  private double[] normalised(IntToDoubleFunction value) {
    double[] values = each(value);
    double sum = Vec.sum(values);
    return each(c -> sum > 0 ? values[c] / sum : 1.0 / size());
  }

  private double[] each(IntToDoubleFunction value) {
    return Vec.of(size(), value);
  }
}
