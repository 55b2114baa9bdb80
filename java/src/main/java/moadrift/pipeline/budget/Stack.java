package moadrift.pipeline.budget;

import java.io.Serializable;
import java.util.Arrays;

/**
 * The weights of a stacked model: an online generalised linear regression of the labels on several
 * corrections to the original's scores. They are taken to wander, and are tracked by an extended
 * Kalman filter. They start at 0, which leaves the original as it is.
 */
final class Stack implements Serializable {
  private static final long serialVersionUID = 1L;

  /** The variance of a weight at first, which it also never exceeds. */
  private static final double PRIOR = 0.3;

  /** What each label adds to that variance. */
  private static final double WANDER = 0.001;

  /** Quick swings cannot be followed on late labels. With this many on their way, it is halved. */
  private static final double LATE = 50;

  private final double[][] covariance;
  private double[] weights;

  Stack(int inputs) {
    weights = new double[inputs];
    covariance = new double[inputs][inputs];
    for (int i = 0; i < inputs; i++) {
      covariance[i][i] = PRIOR;
    }
  }

  /** The array is never changed, so it may be kept. */
  double[] weights() {
    return weights;
  }

  /** Takes one Newton step, given the slope at the present weights. */
  void learn(double[][] inputs, Target.Slope slope, double lateLabels) {
    double wander = WANDER / (1 + lateLabels / LATE);
    for (int i = 0; i < weights.length; i++) {
      covariance[i][i] += covariance[i][i] < PRIOR ? wander : 0;
    }
    for (double[] direction : slope.curvature()) {
      double[] seen = times(inputs, direction);
      double[] gain = times(covariance, seen);
      double variance = 1 + Vec.dot(seen, gain);
      for (int i = 0; i < weights.length; i++) {
        Vec.add(covariance[i], -gain[i] / variance, gain);
      }
    }
    double[] moved = times(covariance, times(inputs, slope.gradient()));
    Vec.add(moved, 1, weights);
    weights = Arrays.stream(moved).allMatch(Double::isFinite) ? moved : weights;
  }

  private static double[] times(double[][] matrix, double[] vector) {
    return Vec.of(matrix.length, i -> Vec.dot(matrix[i], vector));
  }
}
