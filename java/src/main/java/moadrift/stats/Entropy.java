package moadrift.stats;

/** The entropy of counts is (f(total) - sum of f(count)) / total, with f(c) = c log2 c. */
public final class Entropy {
  private Entropy() {}

  /** f from 0 to {@code most}. */
  public static double[] table(int most) {
    double[] table = new double[most + 1];
    for (int count = 1; count <= most; count++) {
      table[count] = count * Math.log(count) / Math.log(2);
    }
    return table;
  }
}
