package moadrift.pipeline.budget;

import java.io.Serializable;
import moadrift.stats.Rng;

/**
 * Chooses the rows whose label is requested: bursts of uncertainty sampling, and random checks.
 * Each row earns the budget's share of a label, and only what has been earned is spent, so the
 * budget holds at every point of the stream.
 */
final class QueryStrategy implements Serializable {
  private static final long serialVersionUID = 1L;

  /** The share of the budget that goes on checks while nothing is suspected. */
  private static final double CHECK_SHARE = 0.09;

  /** A check's probability grows as this power of the uncertainty, since boundaries move. */
  private static final int CHECK_POWER = 4;

  /** The labels that it may save up, and those that it spends in a burst, per training row. */
  private static final double MOST_SAVED = 0.5;
  private static final double BURST = 1.5;

  /** Uncertainty is ranked among this many rows, and credit is spread over as many. */
  private static final int HORIZON = 200;

  /** Why a label is requested. Checks are drawn alike at all times, so their errors compare. */
  enum Reason { NONE, CHECK, UNCERTAIN }

  private final double budget;
  private final int scale;
  private final Part without;
  private final Rng rng;
  private final double[] margins = new double[HORIZON];
  private long rows;
  private long lastRequest;
  private double credit;
  private double leftInBurst;

  QueryStrategy(double budget, int scale, int seed, Part without) {
    this.budget = budget;
    this.scale = scale;
    this.without = without;
    rng = new Rng(seed);
  }

  void startBurst() {
    leftInBurst = BURST * scale;
  }

  /** Decides on the next row, whose predicted class is ahead of the second by {@code margin}. */
  Reason choose(double margin, double likelihoodRatio) {
    double rank = rank(margin);
    double uncertainty = without == Part.DOUBT ? rng.uniform() : rank;
    credit = Math.min(credit + budget, MOST_SAVED * scale + HORIZON * budget + 1);
    double checkRate =
        without == Part.CHECKS ? 0 : budget * Math.min(1, CHECK_SHARE * likelihoodRatio);
    boolean check =
        rng.uniform() < checkRate * (CHECK_POWER + 1) * Math.pow(uncertainty, CHECK_POWER);
    // Rows that follow each other are often alike, so the rate builds up after each request.
    double queryRate = credit / HORIZON * budget * (rows - lastRequest);
    boolean uncertain =
        (leftInBurst > 0 || without == Part.SAVING) && 1 - uncertainty < queryRate;
    if (credit < 1 || !(check || uncertain)) {
      return Reason.NONE;
    }
    credit--;
    leftInBurst--;
    lastRequest = rows;
    return check ? Reason.CHECK : Reason.UNCERTAIN;
  }

  /** The share of the latest rows that were surer, with ties broken at random. */
  private double rank(double margin) {
    int seen = (int) Math.min(rows, HORIZON);
    int surer = 0;
    int tied = 1;
    for (int i = 0; i < seen; i++) {
      surer += margins[i] > margin ? 1 : 0;
      tied += margins[i] == margin ? 1 : 0;
    }
    margins[(int) (rows++ % HORIZON)] = margin;
    return (surer + tied * rng.uniform()) / (seen + 1);
  }
}
