package moadrift.stats.multiscale;

import static moadrift.stats.multiscale.Ladder.RUNGS;

/**
 * How far each score's windows normally stray, from its moments and its Haar wavelet spectrum.
 *
 * <p>For independent rows the spectrum is flat, and a window's variance is its length times a
 * row's. Autocorrelation, bursts and cycles raise the spectrum at their own lengths. The variance
 * of a window's mean is then the sum of the spectrum over all longer lengths.
 */
final class Noise {
  /** The z-value at which the spectrum is taken not to be flat. */
  private static final double DOUBT = 3.5;

  /** The pairs of blocks that the extrapolation from shorter lengths counts for. */
  private static final int PRIOR_PAIRS = 4;

  /** From one length to the next it grows at most as a trend's does, and ever less if guessed. */
  private static final double MOST_GROWTH = 4;
  private static final double GROWTH_DECAY = 0.7;

  /** A pair of blocks counts for at most this many usual ones, so a change is not learnt. */
  private static final double MOST_ENERGY = 10;

  /** A score's mean, variance and third central moment. */
  record Moments(double mean, double variance, double third) {
    static Moments of(double[][] baseline, int score) {
      double count = Math.max(1, baseline[Ladder.COUNT][score]);
      double mean = baseline[Ladder.SUM][score] / count;
      double square = baseline[Ladder.SQUARES][score] / count;
      return new Moments(mean, Math.max(0, square - mean * mean),
          baseline[Ladder.CUBES][score] / count - 3 * mean * square + 2 * mean * mean * mean);
    }
  }

  private Noise() {}

  /** Sets a score's VARIANCE and CAP at each rung. Returns whether its spectrum is not flat. */
  static boolean longRunVariances(Ladder ladder, int score) {
    double[][][] rungs = ladder.rungs;
    double[] spectrum = new double[RUNGS + 3];
    double flat = (ladder.totals[Ladder.JITTER][score] + 1) / ladder.rows();
    double level = flat;
    double growth = 1;
    boolean dependent = false;
    for (int rung = 0; rung < spectrum.length; rung++) {
      double pairs = rung < RUNGS ? rungs[Ladder.PAIRS][rung][score] : 0;
      double energy = rung < RUNGS ? rungs[Ladder.ENERGY][rung][score] : 0;
      dependent = dependent || pairs > 0 && isRaised(energy / (pairs * flat), pairs);
      if (dependent) {
        double estimate = (energy + PRIOR_PAIRS * level * growth) / (pairs + PRIOR_PAIRS);
        // The spectrum falls only as far as the pairs demand.
        double highest = pairs > 0 ? energy / pairs * (1 + Math.sqrt(8 / pairs)) : level;
        estimate = Math.max(Math.max(flat, estimate), Math.min(level, highest));
        growth = Math.pow(Math.min(MOST_GROWTH, Math.max(1, estimate / level)), GROWTH_DECAY);
        level = estimate;
      }
      spectrum[rung] = level;
      if (rung < RUNGS) {
        rungs[Ladder.CAP][rung][score] = MOST_ENERGY * level;
      }
    }
    for (int rung = RUNGS + 1; rung >= 0; rung--) {
      spectrum[rung] = (spectrum[rung] + spectrum[rung + 1]) / 2;
    }
    for (int rung = 0; rung < RUNGS; rung++) {
      rungs[Ladder.VARIANCE][rung][score] = Math.max(spectrum[rung + 2], spectrum[rung + 3]);
    }
    return dependent;
  }

  /** Tests a mean of squares, by Wilson and Hilferty's approximation to the chi-square. */
  private static boolean isRaised(double ratio, double pairs) {
    double ninth = 2 / (9 * pairs);
    double root = 1 - ninth + DOUBT * Math.sqrt(ninth);
    return ratio > root * root * root;
  }
}
