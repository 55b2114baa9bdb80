package moadrift.stats.features;

/** Two sorted samples as steps: each distinct value, and how many of each sample are up to it. */
public final class Merged {
  /** These start with an entry of no values, so that step g lies between g - 1 and g. */
  final double[] value;
  final double[] first;
  final double[] second;
  int steps;
  double n;
  double m;
  private double perPair;
  private double perValue;

  public Merged(int capacity) {
    value = new double[capacity + 1];
    first = new double[capacity + 1];
    second = new double[capacity + 1];
  }

  /** Each array has an end mark of infinity after its values. */
  public void merge(double[] xs, int xCount, double[] ys, int yCount) {
    int step = 0;
    double previous = Double.NEGATIVE_INFINITY;
    for (int taken = 0, i = 0; taken < xCount + yCount; taken++) {
      double x = xs[i];
      double y = ys[taken - i];
      // The sign bit, not a branch, which would be mispredicted half of the time.
      long ahead = Double.doubleToRawLongBits(x - y) >> 63;
      i -= (int) ahead;
      double next = Double.longBitsToDouble(
          Double.doubleToRawLongBits(x) & ahead | Double.doubleToRawLongBits(y) & ~ahead);
      step += next > previous ? 1 : 0;
      value[step] = next;
      first[step] = i;
      second[step] = taken + 1 - i;
      previous = next;
    }
    steps = step;
    n = xCount;
    m = yCount;
    perPair = 1 / (n * m);
    perValue = 1 / (n + m);
  }

  /** The difference between the two empirical distributions, from a step to the next. */
  double gap(int step) {
    return (first[step] * m - second[step] * n) * perPair;
  }

  /** The pooled distribution. */
  double pooled(int step) {
    return (first[step] + second[step]) * perValue;
  }

  /** Under exchange of the samples, a gap has variance pooled (1 - pooled) times this. */
  double gapScale() {
    return (n + m) * (n + m) / (n * m * (n + m - 1));
  }
}
