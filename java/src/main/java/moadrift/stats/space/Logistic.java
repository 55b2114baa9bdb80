package moadrift.stats.space;

import java.util.Arrays;
import moadrift.stats.Rng;
import moadrift.stats.Rows;
import moadrift.stats.Sorter;

/** Tells two samples apart by logistic regression, with a penalty of half the squared weights. */
public final class Logistic {
  private static final int MOST_STEPS = 50;

  /** Fitting ends when the gradient is this share of its first length. */
  private static final double TOLERANCE = 0.003;

  /** Of two folds, and of both. */
  public record Aucs(double first, double second, double pooled) {}

  private Logistic() {}

  /** Scores two shuffled, stratified folds. */
  public static Aucs crossValidatedAucs(double[][] old, double[][] recent, Rng rng) {
    double[][][] oldFolds = folds(old, rng);
    double[][][] newFolds = folds(recent, rng);
    double[][] oldScores = new double[2][];
    double[][] newScores = new double[2][];
    for (int fold = 0; fold < 2; fold++) {
      double[] weights =
          fit(Rows.join(oldFolds[1 - fold], newFolds[1 - fold]), oldFolds[1 - fold].length);
      oldScores[fold] = sorted(scores(oldFolds[fold], weights));
      newScores[fold] = sorted(scores(newFolds[fold], weights));
    }
    double first = wins(oldScores[0], newScores[0]);
    double second = wins(oldScores[1], newScores[1]);
    double across = wins(oldScores[0], newScores[1]) + wins(oldScores[1], newScores[0]);
    return new Aucs(first / ((double) oldScores[0].length * newScores[0].length),
        second / ((double) oldScores[1].length * newScores[1].length),
        (first + second + across) / ((double) old.length * recent.length));
  }

  private static double[][][] folds(double[][] rows, Rng rng) {
    int[] foldOf = new int[rows.length];
    for (int row : rng.subset(rows.length, rows.length / 2)) {
      foldOf[row] = 1;
    }
    double[][][] folds = {new double[(rows.length + 1) / 2][], new double[rows.length / 2][]};
    int[] filled = new int[2];
    for (int row = 0; row < rows.length; row++) {
      folds[foldOf[row]][filled[foldOf[row]]++] = rows[row];
    }
    return folds;
  }

  /** Fits by Polak-Ribière conjugate gradients. The last weight is the intercept. */
  private static double[] fit(double[][] rows, int old) {
    int width = rows[0].length;
    double[] weights = new double[width + 1];
    double[] direction = new double[width + 1];
    double[] previous = new double[width + 1];
    double[] scores = new double[rows.length];
    double[] probabilities = new double[rows.length];
    double[] errors = new double[rows.length];
    double firstNorm = 0;
    double lastNorm = 0;
    for (int step = 0; step < MOST_STEPS; step++) {
      for (int i = 0; i < rows.length; i++) {
        probabilities[i] = Exact.onGrid(1 / (1 + Math.exp(-scores[i])));
        errors[i] = probabilities[i] - (i < old ? 0 : 1);
      }
      double[] gradient = Arrays.copyOf(Exact.times(errors, rows, width), width + 1);
      gradient[width] = Exact.sum(errors);
      double norm = 0;
      double polakRibiere = 0;
      for (int j = 0; j <= width; j++) {
        gradient[j] += weights[j];
        norm += gradient[j] * gradient[j];
        polakRibiere += gradient[j] * (gradient[j] - previous[j]);
      }
      firstNorm = step == 0 ? norm : firstNorm;
      if (norm <= TOLERANCE * TOLERANCE * firstNorm) {
        break;
      }
      double beta = step == 0 ? 0 : Math.max(0, polakRibiere / lastNorm);
      lastNorm = norm;
      previous = gradient;
      double slope = 0;
      double curvature = 0;
      for (int j = 0; j <= width; j++) {
        direction[j] = Exact.onGrid(beta * direction[j] - gradient[j]);
        slope += gradient[j] * direction[j];
        curvature += direction[j] * direction[j];
      }
      if (curvature == 0) {
        break;
      }
      double[] changes = scores(rows, direction);
      for (int i = 0; i < rows.length; i++) {
        curvature += probabilities[i] * (1 - probabilities[i]) * changes[i] * changes[i];
      }
      Exact.add(weights, -slope / curvature, direction);
      Exact.add(scores, -slope / curvature, changes);
    }
    return Exact.onGrid(weights);
  }

  private static double[] scores(double[][] rows, double[] weights) {
    double[] scores = new double[rows.length];
    for (int i = 0; i < rows.length; i++) {
      scores[i] = Exact.dot(rows[i], weights) + weights[weights.length - 1];
    }
    return scores;
  }

  private static double[] sorted(double[] scores) {
    Sorter.sort(scores, scores.length);
    return scores;
  }

  /** Counts the pairs in which the new score is higher. A tie counts half. */
  private static double wins(double[] old, double[] recent) {
    int below = 0;
    int upTo = 0;
    long wins = 0;
    for (double score : recent) {
      while (below < old.length && old[below] < score) {
        below++;
      }
      while (upTo < old.length && old[upTo] <= score) {
        upTo++;
      }
      wins += below + upTo;
    }
    return wins / 2.0;
  }
}
