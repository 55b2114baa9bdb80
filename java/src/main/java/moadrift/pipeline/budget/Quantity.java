package moadrift.pipeline.budget;

import java.util.Arrays;
import java.util.Map;
import moadrift.core.Forecast;
import moadrift.core.Goal;
import moadrift.core.Probabilities;

/** A numeric target. Errors are taken as normal under a squared metric, and else as Laplace's. */
final class Quantity implements Target {
  private static final long serialVersionUID = 1L;

  /** The usual error is a mean over about so many labels. */
  private static final int MEMORY = 30;

  /** One wild label counts as an error of at most so many usual ones. */
  private static final double WILDEST = 10;

  private final Goal.Metric metric;
  private final double mean;
  private final double leastError;
  private boolean negative;
  private double usualError;
  private int labels;

  Quantity(Goal.Metric metric, double[] trainingLabels) {
    this.metric = metric;
    mean = Arrays.stream(trainingLabels).average().orElseThrow();
    Arrays.stream(trainingLabels).forEach(label -> count(label, 1));
    double spread = Arrays.stream(trainingLabels).map(x -> Math.abs(x - mean)).sum();
    usualError = spread > 0 ? spread / trainingLabels.length : 1;
    leastError = 1e-9 * usualError;
  }

  @Override
  public Goal.Metric metric() {
    return metric;
  }

  @Override
  public int size() {
    return 1;
  }

  @Override
  public void count(double label, double rows) {
    negative |= label < 0;
  }

  /** No negative number is predicted until one has been seen. */
  private double lowest() {
    return negative ? Double.NEGATIVE_INFINITY : 0;
  }

  @Override
  public double[] observe(Forecast original, int row) {
    return estimate(original, row, null);
  }

  @Override
  public double[] weightsOfFit(double[] fitted) {
    return originalWeights();
  }

  @Override
  public double[] originalWeights() {
    return new double[] {1};
  }

  @Override
  public double[] estimate(Forecast forecast, int row, double[] weights) {
    double prediction = forecast.predictions()[row];
    return new double[] {Double.isFinite(prediction) ? prediction : mean};
  }

  @Override
  public double[] estimate(double[] scores) {
    return scores;
  }

  @Override
  public double[] outcome(double label, double[] expected) {
    return new double[] {expected[0] + tamed(label - expected[0])};
  }

  @Override
  public double[] scores(double[] estimate) {
    return estimate.clone();
  }

  @Override
  public double neutralScore() {
    return mean;
  }

  @Override
  public double correction(double outcomes, double estimates, double weights, double caution) {
    return (outcomes - estimates) / (weights + caution);
  }

  @Override
  public double[] vote(double[] outcome, double[] expected) {
    return new double[] {outcome[0] - expected[0]};
  }

  @Override
  public boolean agree(double[] first, double[] second) {
    return true;
  }

  @Override
  public double decide(double[] estimate) {
    return Math.max(lowest(), estimate[0]);
  }

  @Override
  public double margin(double[] estimate) {
    return 0;
  }

  @Override
  public Probabilities probabilities(double[][] estimates) {
    return Probabilities.unknown(estimates.length);
  }

  @Override
  public double logLikelihoodRatio(double label, double[] estimate, double[] rival) {
    return loss(label, rival[0]) - loss(label, estimate[0]);
  }

  @Override
  public double loss(double label, double prediction) {
    double error = Math.abs(label - prediction) / usualError;
    return metric == Goal.Metric.SQUARED_ERROR ? error * error / Math.PI : error;
  }

  @Override
  public boolean isWrong(double label, double prediction) {
    return Math.abs(label - prediction) > 2 * usualError;
  }

  /** Under absolute errors, a step of iteratively reweighted least squares (Huber's weights). */
  @Override
  public Slope slope(double label, double[] estimate) {
    double error = label - estimate[0];
    labels = Math.min(MEMORY, labels + 1);
    usualError += (Math.abs(tamed(error)) - usualError) / (labels + 1);
    usualError = Math.max(leastError, usualError);
    double size = Math.abs(error) / (metric == Goal.Metric.SQUARED_ERROR ? WILDEST : 1);
    double precision = 1 / (Math.PI / 2 * usualError * Math.max(usualError, size));
    return new Slope(new double[] {precision * error}, new double[][] {{Math.sqrt(precision)}});
  }

  @Override
  public Map<String, Object> parts() {
    return Map.of("lowest", lowest());
  }

  private double tamed(double error) {
    return Math.max(-WILDEST * usualError, Math.min(WILDEST * usualError, error));
  }
}
