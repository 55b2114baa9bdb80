package moadrift.pipeline.budget;

import java.io.Serializable;
import moadrift.stats.Rng;

/**
 * Chooses the rows whose label is requested: some at random, and the rest by uncertainty sampling.
 * Each row earns the budget's share of a label, and only what has been earned is spent, so the
 * budget holds at every point of the stream.
 */
final class QueryStrategy implements Serializable {
  private static final long serialVersionUID = 1L;

  /** The share of the budget that goes on rows drawn at random. */
  private static final double RANDOM_SHARE = 0.1;

  /** The share that goes on doubtful rows outside a burst, as the original serves or not. */
  private static final double CALM_SHARE = 0.1;
  private static final double SERVING_SHARE = 0.6;

  /** The labels that it may save up, and those that it spends in a burst, per training row. */
  private static final double MOST_SAVED = 0.5;
  private static final double BURST = 1.5;

  /** Uncertainty is ranked among this many rows, and savings are spread over as many. */
  private static final int HORIZON = 200;

  /** The share of its choices that are blind when labels are very late, and doubts stale. */
  private static final double MOST_BLIND = 0.5;

  enum Reason { NONE, RANDOM, DOUBT }

  private final double budget;
  private final int scale;
  private final Part without;
  private final Rng rng;
  private final ErrorCusum errors;
  private final double[] margins = new double[HORIZON];
  private long rows;
  private long lastRequest;
  private double credit;
  private double leftInBurst;
  private double delay;

  QueryStrategy(double budget, int scale, int seed, Part without, ErrorCusum errors) {
    this.errors = errors;
    this.budget = budget;
    this.scale = scale;
    this.without = without;
    rng = new Rng(seed);
  }

  void startBurst() {
    leftInBurst = BURST * scale;
  }

  void noteDelay(long late) {
    delay += 0.1 * (late - delay);
  }

  /** The labels that the budget buys while one is on its way. */
  double lateLabels() {
    return delay * budget;
  }

  /** The probability that a row is drawn at random, which grows as errors seem to rise. */
  double randomRate() {
    return budget * Math.min(1, RANDOM_SHARE * errors.likelihoodRatio());
  }

  /** Decides on the next row, whose predicted class is ahead of the second by {@code margin}. */
  Reason choose(double margin, boolean challengerServes, boolean promising) {
    double rank = rank(margin);
    double blind = MOST_BLIND * lateLabels() / (1 + lateLabels());
    double certainty = without == Part.DOUBT || rng.uniform() < blind ? rng.uniform() : 1 - rank;
    credit = Math.min(credit + budget, MOST_SAVED * scale + HORIZON * budget + 1);
    boolean eager = leftInBurst > 0 || without == Part.SAVING || promising && !challengerServes;
    double rate = eager ? credit / HORIZON
        : Math.min(credit / HORIZON, budget * (challengerServes ? SERVING_SHARE : CALM_SHARE));
    // Rows that follow each other are often alike, so the rate builds up after each request.
    boolean doubtful =
        credit >= 2 && certainty < rate * Math.min(rate, budget) * (rows - lastRequest);
    boolean drawn = rng.uniform() < randomRate() && credit >= 1;
    if (!doubtful && !drawn) {
      return Reason.NONE;
    }
    credit--;
    leftInBurst--;
    lastRequest = rows;
    return doubtful ? Reason.DOUBT : Reason.RANDOM;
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
