package moadrift.stats.features;

import org.apache.commons.math3.special.Erf;

/** Five two-sample tests on merged samples: their statistics and p-values. */
public final class TwoSample {
  private static final int SERIES_TERMS = 40;

  private TwoSample() {}

  /** The p-value of a chi-square with one degree of freedom. */
  private static double chiSquareTail(double square) {
    return square > 0 ? Erf.erfc(Math.sqrt(square / 2)) : 1;
  }

  public static double ksPValue(Merged x) {
    double widest = 0;
    for (int g = 1; g <= x.steps; g++) {
      double gap = Math.abs(x.first[g] * x.m - x.second[g] * x.n);
      widest = gap > widest ? gap : widest;
    }
    double square = widest * widest / (x.n * x.m * (x.n + x.m));
    if (square < 0.03) {
      return 1;
    }
    double sum = 0;
    for (int j = 1; j <= SERIES_TERMS && 2 * (j * j - 1) * square < SERIES_TERMS; j++) {
      sum += (j % 2 == 1 ? 2 : -2) * Math.exp(-2 * j * j * square);
    }
    return Math.min(1, sum);
  }

  public static double mannWhitneyPValue(Merged x) {
    double wins = 0;
    double ties = 0;
    for (int g = 1; g <= x.steps; g++) {
      double tied = x.first[g] + x.second[g] - x.first[g - 1] - x.second[g - 1];
      wins += (x.first[g] - x.first[g - 1]) * 0.5 * (x.second[g - 1] + x.second[g]);
      ties += tied * tied * tied - tied;
    }
    double size = x.n + x.m;
    double variance = x.n * x.m / 12 * (size + 1 - ties / (size * (size - 1)));
    double excess = Math.abs(wins - x.n * x.m / 2) - 0.5;
    return excess > 0 ? chiSquareTail(excess * excess / variance) : 1;
  }

  /** Anderson's statistic from mid-ranks, as SciPy has it. */
  public static double cramerVonMises(Merged x) {
    double sum = 0;
    for (int g = 1; g <= x.steps; g++) {
      double k = x.first[g] - x.first[g - 1];
      double l = x.second[g] - x.second[g - 1];
      double aheadOfFirst = x.second[g] - l / 2;
      double aheadOfSecond = x.first[g] - k / 2;
      sum += x.n * k * (aheadOfFirst * aheadOfFirst + (k * k - 1) / 12)
          + x.m * l * (aheadOfSecond * aheadOfSecond + (l * l - 1) / 12);
    }
    return sum / (x.n * x.m * (x.n + x.m)) - (4 * x.n * x.m - 1) / (6 * (x.n + x.m));
  }

  public static double energy(Merged x) {
    double sum = 0;
    for (int g = 1; g < x.steps; g++) {
      sum += (x.value[g + 1] - x.value[g]) * x.gap(g) * x.gap(g);
    }
    return Math.sqrt(2 * sum);
  }

  /**
   * For a weighted sum of squared gaps: by distance for energy, by share for Cramér-von Mises. Its
   * exact mean and variance given the pooled values fix a shifted, scaled chi-square of one degree,
   * whose tail is the heaviest that such a sum can have.
   */
  public static double squaredGapsPValue(Merged x, boolean byDistance) {
    double observed = 0;
    double mean = 0;
    double halfVariance = 0;
    double earlier = 0;
    for (int g = 1; g < x.steps; g++) {
      double h = x.pooled(g);
      double weight = byDistance ? x.value[g + 1] - x.value[g] : h - x.pooled(g - 1);
      observed += weight * x.gap(g) * x.gap(g);
      mean += weight * h * (1 - h);
      halfVariance += weight * (1 - h) * (1 - h) * (2 * earlier + weight * h * h);
      earlier += weight * h * h;
    }
    return chiSquareTail(1 + (observed / x.gapScale() - mean) / Math.sqrt(halfVariance));
  }

  public static double wasserstein(Merged x) {
    double sum = 0;
    for (int g = 1; g < x.steps; g++) {
      sum += (x.value[g + 1] - x.value[g]) * Math.abs(x.gap(g));
    }
    return sum;
  }

  /**
   * Far out, the distance is the difference of the means, whose variance is that of the pooled
   * values. Its square is taken as that chi-square, shifted to have the right expected distance.
   */
  public static double wassersteinPValue(Merged x) {
    double distance = 0;
    double expected = 0;
    double variance = 0;
    double earlier = 0;
    for (int g = 1; g < x.steps; g++) {
      double h = x.pooled(g);
      double weight = x.value[g + 1] - x.value[g];
      distance += weight * Math.abs(x.gap(g));
      expected += weight * Math.sqrt(h * (1 - h));
      variance += weight * (1 - h) * (2 * earlier + weight * h);
      earlier += weight * h;
    }
    double square = distance * distance / x.gapScale();
    return chiSquareTail((square - 2 / Math.PI * (expected * expected - variance)) / variance);
  }

  /** The standard deviation of the first sample. */
  public static double firstSpread(Merged x) {
    double sum = 0;
    double squares = 0;
    for (int g = 1; g <= x.steps; g++) {
      double value = x.value[g] - x.value[1];
      sum += (x.first[g] - x.first[g - 1]) * value;
      squares += (x.first[g] - x.first[g - 1]) * value * value;
    }
    return Math.sqrt(Math.max(0, squares - sum * sum / x.n) / x.n);
  }
}
