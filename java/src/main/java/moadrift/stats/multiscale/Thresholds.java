package moadrift.stats.multiscale;

import static moadrift.stats.multiscale.Kinds.CATEGORY;
import static moadrift.stats.multiscale.Kinds.POOLED;
import static moadrift.stats.multiscale.Kinds.PRODUCT;
import static moadrift.stats.multiscale.Kinds.RANGE;
import static moadrift.stats.multiscale.Kinds.REPEAT;
import static moadrift.stats.multiscale.Ladder.COUNT;
import static moadrift.stats.multiscale.Ladder.DEPENDENT;
import static moadrift.stats.multiscale.Ladder.LEAST_BASELINE;
import static moadrift.stats.multiscale.Ladder.RUNGS;
import static moadrift.stats.multiscale.Ladder.SINGLE;
import static moadrift.stats.multiscale.Ladder.TICK;

import java.io.Serializable;
import java.util.Arrays;
import moadrift.stats.Calibration;
import moadrift.stats.multiscale.Noise.Moments;

/**
 * Sets the ladder's variances and limits, from the stream's noise and the false-alarm interval.
 *
 * <p>Limits for independent rows come from the normal and chi-square tails. For dependent rows, a
 * score's variance is its long-run variance, times a tolerance from {@link Records}.
 */
public final class Thresholds implements Serializable {
  private static final long serialVersionUID = 1L;

  /** About this many rungs' worth of windows share the false alarms equally. */
  private static final double EQUAL_RUNGS = 8;

  /** The pooled tests' share of the false alarms. */
  private static final double POOLED_SHARE = 2.0 / 3;

  /** Overlapping windows and correlated scores pass their limits together, as one alarm. */
  private static final double CLUMP = 4;

  /** A feature can stay this share of its range outside it, while it is autocorrelated. */
  private static final double USUAL_EXCESS = 0.005;

  // From this rung on, a window that lies two thirds of the range outside it is never put down to
  // autocorrelation.
  private static final int GROSS_RUNG = 3;
  private static final double GROSS_EXCESS = 2.0 / 3;

  // The shifts that are put down to a reference that is worth only one independent row.
  private static final double RANGE_DOUBT = 5;
  private static final double MOST_RANGE_DOUBT = 0.8;
  private static final double OTHER_DOUBT = 10;

  /** A score with a variance inflation factor above this stays out of the pooled tests. */
  private static final double MOST_POOLED_INFLATION = 4;

  /** A feature that nearly always repeats its value moves in long runs. */
  private static final double STICKY = 0.98;

  /** After a brief gap, the next must have this many times as many missing values. */
  private static final double GAP_MARGIN = 1.5;

  /** No score's mean can move this far. */
  private static final double OUT_OF_REACH = 4;

  private final double[] overlaps;
  private final double[] single;
  private final double[] pooledZ;
  private final double minShift;
  private double[][] tolerances;
  private double[][] leastPooled = new double[RUNGS][POOLED];
  private boolean autocorrelated;

  public Thresholds(Scorer scorer, double[][] sampled, double interval, double minEffect) {
    double[][] lines = Relations.standardised(sampled, scorer.size());
    double[] weights = Vectors.of(scorer.size(),
        i -> scorer.kinds[i] == CATEGORY ? 1 - Vectors.mean(Vectors.column(sampled, i)) : 1);
    int[] at = scorer.starts;
    overlaps = Vectors.of(POOLED, kind -> overlap(lines, weights, at[kind], at[kind + 1]));

    double[] alphas = Vectors.of(RUNGS, rung -> CLUMP * (TICK << rung) / interval / 2
        * Math.min(1, Math.pow(EQUAL_RUNGS / (rung + 3), 4)) / (EQUAL_RUNGS + 1));
    long varying = Math.max(1, Arrays.stream(lines).filter(x -> Vectors.dot(x, x) > 0).count());
    int pooled = Vectors.where(POOLED, kind -> at[kind + 1] - at[kind] > 1).length;
    double singleShare = pooled > 0 ? 1 - POOLED_SHARE : 1;
    single = Vectors.of(RUNGS, rung -> Math.pow(z(alphas[rung] * singleShare / varying / 2), 2));
    pooledZ = Vectors.of(RUNGS, rung -> z(alphas[rung] * POOLED_SHARE / Math.max(1, pooled)));

    minShift = Kinds.UNIT * minEffect;
    tolerances = new double[RUNGS][];
    Arrays.setAll(tolerances, rung -> Vectors.of(scorer.size(), i -> 1));
  }

  /** Gives a rung's shortest window. */
  static double length(int rung) {
    return rung == 0 ? 2 * TICK : 4 * TICK << rung;
  }

  public boolean autocorrelated() {
    return autocorrelated;
  }

  /** Fits the limits to the highest evidence that the reference itself showed. */
  public void allowFor(double[][] highest, Ladder ladder, Scorer scorer) {
    Records records = new Records(highest, ladder, scorer, single);
    Arrays.setAll(tolerances, records::tolerances);
    Arrays.setAll(leastPooled, records::leastPooled);
  }

  /**
   * Brings the ladder up to date with the rows so far.
   *
   * @param provisional the length of a reference that may yet prove too short, or else 0
   */
  public void update(Drifts drifts, int provisional) {
    Ladder ladder = drifts.ladder();
    Scorer scorer = drifts.scorer();
    boolean[] drifted = drifts.drifted();
    double[][] inflations = new double[scorer.size()][];
    double[] byFeature = new double[scorer.width()];
    double[] degrees = new double[Kinds.KINDS];
    autocorrelated = false;
    for (int i = 0; i < scorer.size(); i++) {
      int kind = scorer.kinds[i];
      boolean dependent = Noise.longRunVariances(ladder, i);
      Moments now = Moments.of(ladder.totals, i);
      Moments usual = drifted[i] ? Moments.of(drifts.usual, i) : now;
      // One imagined extreme row keeps a score that never varied from alarming at its first move.
      double imagined = 1 / Math.max(LEAST_BASELINE, ladder.totals[COUNT][i]);
      // The residual of near copies is 0 but for rare rows, so it gets any residual's variance.
      double added = imagined
          + (kind == Kinds.RESIDUAL ? Math.max(0, Kinds.UNIT * Kinds.UNIT - now.variance()) : 0);
      double own = (Math.max(now.variance(), usual.variance()) + added) * (1 + 8 * imagined);
      double growth = drifted[i] ? own / (usual.variance() + added) : 1;
      double skew = now.third() / (now.variance() + 1e-9);
      double rare = imagined / (now.variance() + imagined);
      double[] ofLevel = kind == RANGE ? inflations[i - scorer.starts[RANGE]] : null;
      double gap = drifted[i] ? 0 : GAP_MARGIN * drifts.gaps[i];
      inflations[i] = new double[RUNGS];
      for (int rung = 0; rung < RUNGS; rung++) {
        double longRun =
            dependent ? ladder.rungs[Ladder.VARIANCE][rung][i] * growth + added : own;
        inflations[i][rung] = longRun / own;
        if (kind == RANGE && drifted[i]) {
          longRun = Math.max(longRun, own * ofLevel[rung]);
        }
        double clumps = dependent ? Math.max(1, longRun / (now.variance() + 1e-9)) : 1;
        double tolerance = tolerances[rung][i];
        ladder.rungs[Ladder.VARIANCE][rung][i] = tolerance * longRun;
        ladder.rungs[Ladder.RISE][rung][i] = tolerance * (Math.max(0, skew) * clumps + rare) / 3
            + (kind == RANGE ? USUAL_EXCESS * Math.max(0, ofLevel[rung] - 1) : 0);
        ladder.rungs[Ladder.FALL][rung][i] = tolerance * (Math.max(0, -skew) * clumps + rare) / 3;
        // Evidence is at most a surplus over its tail, so this tail lets such a gap pass.
        ladder.rungs[Ladder.RISE][rung][i] += gap / single[rung];
      }

      if (kind == REPEAT ? usual.mean() > STICKY
          : dependent && (kind <= Kinds.SPREAD || kind == CATEGORY)) {
        byFeature[scorer.features[i]] = Math.max(byFeature[scorer.features[i]],
            inflations[i][Math.max(0, Vectors.bitLength(provisional) - 8)]);
      }
      autocorrelated |= kind < POOLED && inflations[i][2] > 2;
      boolean pooled = !drifted[i] && inflations[i][2] < MOST_POOLED_INFLATION;
      ladder.totals[Ladder.WEIGHT][i] = !pooled ? 0 : kind == CATEGORY ? 1 - now.mean() : 1;
      degrees[kind] += ladder.totals[Ladder.WEIGHT][i] * (1 - rare);
    }
    boundRanges(ladder.rungs, scorer);
    markDependent(ladder, scorer, byFeature, provisional);
    for (int i = 0; i < scorer.size(); i++) {
      ladder.totals[Ladder.MIN_RISE][i] += drifts.isMuted(i) ? OUT_OF_REACH : 0;
      // Fewer repeats are no fault, and other scores tell whether the values have changed.
      ladder.totals[Ladder.MIN_FALL][i] = ladder.totals[Ladder.MIN_RISE][i]
          + (!drifted[i] && scorer.kinds[i] == REPEAT ? OUT_OF_REACH : 0);
    }
    for (int rung = 0; rung < RUNGS; rung++) {
      for (int kind = 0; kind < POOLED; kind++) {
        ladder.limits[rung][kind] = pooledLimit(rung, kind, degrees[kind]);
      }
      ladder.limits[rung][SINGLE] = single[rung];
    }
  }

  /** Keeps a gross excess in sight. A recentred feature's range is too rough for that. */
  private void boundRanges(double[][][] rungs, Scorer scorer) {
    Ranks ranks = scorer.ranks;
    for (int place : Vectors.where(ranks.features.length, each -> !ranks.isRecentred(each))) {
      int i = scorer.starts[RANGE] + place;
      for (int rung = GROSS_RUNG; rung < RUNGS; rung++) {
        double[] variance = rungs[Ladder.VARIANCE][rung];
        double[] rise = rungs[Ladder.RISE][rung];
        double most =
            length(rung) / single[rung] * (GROSS_EXCESS * GROSS_EXCESS) * tolerances[rung][i];
        double factor = Math.min(1, most / (variance[i] + GROSS_EXCESS * rise[i]));
        variance[i] *= factor;
        rise[i] *= factor;
      }
    }
  }

  /** Spreads each feature's largest inflation, if it has any, to all of its scores. */
  private void markDependent(Ladder ladder, Scorer scorer, double[] byFeature, int provisional) {
    for (int i = 0; i < scorer.size(); i++) {
      double inflation = Math.max(byFeature[scorer.features[i]], byFeature[scorer.partners[i]]);
      double doubt = provisional > 0 && scorer.kinds[i] <= RANGE ? inflation / provisional : 0;
      ladder.totals[DEPENDENT][i] = inflation > 0 ? 1 : 0;
      ladder.totals[Ladder.MIN_RISE][i] = minShift + (scorer.kinds[i] == RANGE
          ? Math.min(MOST_RANGE_DOUBT, RANGE_DOUBT * doubt) : OTHER_DOUBT * doubt);
    }
  }

  /** Gives a quantile of the scaled chi-square that has the sum's first three moments. */
  private double pooledLimit(int rung, int kind, double degrees) {
    // In a shorter window, one row that is extreme in all features would pass.
    if (degrees <= 1.5 || length(rung) * length(rung) < 2.25 * degrees) {
      return Double.POSITIVE_INFINITY;
    }
    double overlap = overlaps[kind];
    double halfVariance = degrees + overlap;
    double scale = (halfVariance + 2 * overlap + Math.pow(overlap, 1.5)) / halfVariance;
    double freedom = Math.max(1, halfVariance / (scale * scale));
    double ninth = 2 / (9 * freedom);
    double chiSquare = freedom * Math.pow(1 - ninth + pooledZ[rung] * Math.sqrt(ninth), 3);
    double limit = degrees + scale * (chiSquare - freedom);
    // Pairs that share features are uncorrelated, but in a short window they stray together.
    return Math.max(leastPooled[rung][kind], limit * (kind == PRODUCT ? 1 + 6 / length(rung) : 1));
  }

  private static double z(double alpha) {
    return Calibration.zQuantile(Math.min(0.05, alpha));
  }

  /** Estimates how far the sum of the squared correlations exceeds that of independent scores. */
  private static double overlap(double[][] lines, double[] weights, int from, int to) {
    int rows = lines[0].length;
    double degrees = 0;
    double squares = 0;
    for (int row = 0; row < rows; row++) {
      double[] products = new double[row + 1];
      for (int score = from; score < to; score++) {
        double[] line = lines[score];
        double factor = weights[score] * line[row];
        for (int other = 0; other <= row; other++) {
          products[other] += factor * line[other];
        }
      }
      degrees += products[row];
      products[row] = 0;
      squares += 2 * Vectors.dot(products, products);
    }
    double chance = degrees + Math.pow(degrees / rows, 2) + 6 * degrees / rows;
    return Math.max(0, squares * rows / (rows - 1) - chance);
  }
}
