package moadrift.pipeline.budget;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Function;
import moadrift.stats.Order;

/**
 * The original model's errors on the latest labelled rows, as corrections that need no fit and so
 * serve at once. It is immutable, so a row can keep the one that was current when it was predicted.
 */
final class Residuals implements Serializable {
  /** How fast a label fades from each of the running corrections: of the prior, or of the bias. */
  static final double[] FADING = {0.8, 0.97, 0.997};

  /** From the near rows by a kernel, from the latest row, and from the nearest. */
  static final int LOCAL = 3;
  private static final long serialVersionUID = 1L;
  private static final int ROWS = 100;

  /** In units of one label, what must be outweighed before a correction is large. */
  private static final double RUNNING_CAUTION = 1;
  private static final double LOCAL_CAUTION = 0.3;

  /** Keeps the ratio of two distances defined where rows repeat. */
  private static final double LEAST_DISTANCE = 1e-12;

  /** A labelled row, with the original's estimate for it. */
  record Example(long row, double[] features, double[] outcome, double[] expected)
      implements Serializable {}

  /** Weighted sums over examples. */
  private record Sums(double[] outcomes, double[] estimates, double weights)
      implements Serializable {
    Sums fadedWith(double fading, Example example, int size) {
      return new Sums(
          Vec.of(size, c -> fading * Vec.at(outcomes, c) + Vec.at(example.outcome, c)),
          Vec.of(size,
              c -> fading * Vec.at(estimates, c) + Vec.at(example.expected, c)),
          fading * weights + 1);
    }

    double[] correction(Target target, double caution) {
      return Vec.of(target.size(), c ->
          target.correction(Vec.at(outcomes, c), Vec.at(estimates, c), weights, caution));
    }
  }

  private final boolean[] nominal;
  /** In the stream's order. */
  private final Example[] examples;
  private final Sums[] running;
  private transient double[] scales;

  Residuals(boolean[] nominal) {
    this(nominal, new Example[0], new Sums[FADING.length]);
    Arrays.fill(running, new Sums(new double[0], new double[0], 0));
  }

  private Residuals(boolean[] nominal, Example[] examples, Sums[] running) {
    this.nominal = nominal;
    this.examples = examples;
    this.running = running;
  }

  Residuals with(Example example, int size) {
    Example[] more = Arrays.copyOf(examples, examples.length + 1);
    int place = examples.length;
    for (; place > 0 && more[place - 1].row > example.row; place--) {
      more[place] = more[place - 1];
    }
    more[place] = example;
    Sums[] sums = new Sums[FADING.length];
    Arrays.setAll(sums, i -> running[i].fadedWith(FADING[i], example, size));
    return new Residuals(
        nominal, Arrays.copyOfRange(more, Math.max(0, more.length - ROWS), more.length), sums);
  }

  /** See {@link Challenger#parts}. */
  Map<String, Object> parts(int size) {
    return Map.of("features", table(Example::features, nominal.length), "scales", scales(),
        "outcomes", table(Example::outcome, size), "expected", table(Example::expected, size));
  }

  private double[][] table(Function<Example, double[]> part, int width) {
    return Arrays.stream(examples).map(example -> Arrays.copyOf(part.apply(example), width))
        .toArray(double[][]::new);
  }

  /** The corrections that are the same for every row. */
  double[][] running(Target target) {
    double[][] corrections = new double[running.length][];
    Arrays.setAll(corrections, i -> running[i].correction(target, RUNNING_CAUTION));
    return corrections;
  }

  /** The corrections that depend on where a row lies. */
  double[][] local(Target target, double[] features) {
    double[][] corrections = new double[LOCAL][target.size()];
    if (examples.length == 0) {
      return corrections;
    }
    double[] distances = Vec.of(examples.length, i -> distance(features, examples[i].features));
    int latest = examples.length - 1;
    int nearest = latest;
    for (int i = latest; i >= 0; i--) {
      nearest = distances[i] < distances[nearest] ? i : nearest;
    }
    double[] outcomes = new double[target.size()];
    double[] estimates = new double[target.size()];
    double weights = 0;
    double rival = Double.POSITIVE_INFINITY;
    for (int i = 0; i < examples.length; i++) {
      double ratio = distances[nearest] / distances[i];
      double weight = ratio * ratio * ratio;
      Vec.add(outcomes, weight, examples[i].outcome);
      Vec.add(estimates, weight, examples[i].expected);
      weights += weight;
      if (distances[i] < rival && !target.agree(examples[i].outcome, examples[nearest].outcome)) {
        rival = distances[i];
      }
    }
    corrections[0] = new Sums(outcomes, estimates, weights).correction(target, LOCAL_CAUTION);
    Vec.add(corrections[1], Math.sqrt(distances[nearest] / distances[latest]),
        target.vote(examples[latest].outcome, examples[latest].expected));
    Vec.add(corrections[2], 1 - distances[nearest] / rival,
        target.vote(examples[nearest].outcome, examples[nearest].expected));
    return corrections;
  }

  /** Squared. A feature differs by a share of its range, and by 1 at most, as in Gower's. */
  private double distance(double[] first, double[] second) {
    double[] scale = scales();
    double sum = LEAST_DISTANCE;
    for (int feature = 0; feature < scale.length; feature++) {
      double gap = (first[feature] - second[feature]) * scale[feature];
      double square = gap * gap;
      boolean bothMissing = Double.isNaN(first[feature]) && Double.isNaN(second[feature]);
      sum += square < 1 ? square : bothMissing ? 0 : 1;
    }
    return sum;
  }

  /** Any difference counts fully in a category, and in a feature that has been constant. */
  private double[] scales() {
    if (scales == null) {
      scales = Vec.of(nominal.length,
          feature -> 1 / Math.max(Double.MIN_NORMAL, nominal[feature] ? 0 : range(feature)));
    }
    return scales;
  }

  private double range(int feature) {
    double low = Double.POSITIVE_INFINITY;
    double high = Double.NEGATIVE_INFINITY;
    for (Example example : examples) {
      double value = example.features[feature];
      if (Order.isMeasured(value)) {
        low = Math.min(low, value);
        high = Math.max(high, value);
      }
    }
    return high - low;
  }
}
