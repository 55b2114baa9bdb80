package moadrift.pipeline.budget;

import java.io.Serializable;
import java.util.Map;
import moadrift.core.Forecast;
import moadrift.core.Goal;
import moadrift.core.Probabilities;

/**
 * All that differs between classification and regression, as in a generalised linear model.
 *
 * <p>An <i>estimate</i> is a vector of class probabilities, or of one number. <i>Scores</i> are an
 * estimate on the scale on which models are added up. A vector that was made before a class first
 * appeared is shorter, and has 0 for that class.
 */
interface Target extends Serializable {
  Goal.Metric metric();

  /** The length of its vectors. */
  int size();

  /** Takes a label that stands for so many rows. */
  void count(double label, double rows);

  /** Sees what the original model said of a row, and returns that as an estimate. */
  double[] observe(Forecast original, int row);

  /** The class weights of a model that was fitted on these labels. */
  double[] weightsOfFit(double[] labels);

  double[] originalWeights();

  /** What a model with those class weights said of a row. */
  double[] estimate(Forecast forecast, int row, double[] weights);

  /** The estimate that is sure of a label, which the original model had estimated otherwise. */
  double[] outcome(double label, double[] expected);

  double[] scores(double[] estimate);

  /** Undoes {@link #scores}. */
  double[] estimate(double[] scores);

  /** The score of a model that knows nothing. */
  double neutralScore();

  /** What to add to a score, where weighted outcomes and estimates for it have these sums. */
  double correction(double outcomes, double estimates, double weights, double caution);

  /** What one labelled row, taken alone, says should be added to the scores. */
  double[] vote(double[] outcome, double[] expected);

  /** Whether two outcomes are of one class. Numbers never conflict. */
  boolean agree(double[] first, double[] second);

  double decide(double[] estimate);

  /** How far the decision is ahead of the next best. */
  double margin(double[] estimate);

  /** Estimates as class probabilities on the original model's scale. */
  Probabilities probabilities(double[][] estimates);

  /** How much likelier one estimate makes a label than another, in nats. */
  double logLikelihoodRatio(double label, double[] estimate, double[] rival);

  /** A prediction's loss under the metric, in a unit of the largest that is usual. */
  double loss(double label, double prediction);

  /** Whether a prediction is an error: another class, or further off than is usual. */
  boolean isWrong(double label, double prediction);

  /**
   * The log-likelihood's derivatives by the scores.
   *
   * @param curvature vectors whose outer products add up to the negative Hessian
   */
  record Slope(double[] gradient, double[][] curvature) {}

  Slope slope(double label, double[] estimate);

  /** See {@link Challenger#parts}. */
  Map<String, Object> parts();
}
