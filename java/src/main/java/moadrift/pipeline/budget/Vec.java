package moadrift.pipeline.budget;

import java.util.function.IntToDoubleFunction;

/** Arithmetic on the short vectors of a {@link Target}, for which streams are too slow. */
final class Vec {
  private Vec() {}

  static double[] of(int size, IntToDoubleFunction value) {
    double[] vector = new double[size];
    for (int i = 0; i < size; i++) {
      vector[i] = value.applyAsDouble(i);
    }
    return vector;
  }

  /** 0 past the vector's end. */
  static double at(double[] vector, int place) {
    return place < vector.length ? vector[place] : 0;
  }

  /** 1 for a class that has no weight. */
  static double weight(double[] weights, int place) {
    return at(weights, place) > 0 ? weights[place] : 1;
  }

  static double sum(double[] vector) {
    double sum = 0;
    for (double value : vector) {
      sum += value;
    }
    return sum;
  }

  static double dot(double[] first, double[] second) {
    double sum = 0;
    for (int i = 0; i < first.length; i++) {
      sum += first[i] * second[i];
    }
    return sum;
  }

  /** Adds a multiple of a vector to one that is at least as long. */
  static void add(double[] sum, double factor, double[] vector) {
    for (int i = 0; i < vector.length; i++) {
      sum[i] += factor * vector[i];
    }
  }

  /** The first place of the largest value. */
  static int argmax(double[] vector) {
    int best = 0;
    for (int i = 1; i < vector.length; i++) {
      best = vector[i] > vector[best] ? i : best;
    }
    return best;
  }
}
