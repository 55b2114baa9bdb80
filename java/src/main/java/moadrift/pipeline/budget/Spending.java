package moadrift.pipeline.budget;

import java.io.Serializable;
import moadrift.stats.Rng;

/**
 * Chooses the rows whose label is requested. Each row earns the budget's share of a label, and only
 * what has been earned is spent, so the budget holds at every point of the stream.
 */
final class Spending implements Serializable {
  private static final long serialVersionUID = 1L;

  /** The share of the budget that goes on checks while nothing is suspected. */
  private static final double TRICKLE = 0.09;

  /** A check's chance grows as this power of the doubt, since a boundary moves where it is near. */
  private static final int CHECK_POWER = 4;

  /** The labels that it may save up, and those that it spends once woken, per training row. */
  private static final double MOST_SAVED = 0.5;
  private static final double SPELL = 1.5;

  /** Doubt is ranked among this many rows, and credit is spread over as many. */
  private static final int HORIZON = 200;

  /** Why a label is requested. Checks are drawn alike at all times, so their errors compare. */
  enum Reason { NONE, CHECK, LESSON }

  private final double budget;
  private final int scale;
  private final Part without;
  private final Rng rng;
  private final double[] leads = new double[HORIZON];
  private long rows;
  private long lastRequest;
  private double credit;
  private double leftInSpell;

  Spending(double budget, int scale, int seed, Part without) {
    this.budget = budget;
    this.scale = scale;
    this.without = without;
    rng = new Rng(seed);
  }

  void wake() {
    leftInSpell = SPELL * scale;
  }

  /** Decides on the next row, whose predicted class is ahead of the second by {@code lead}. */
  Reason choose(double lead, double suspicion) {
    double rank = rank(lead);
    double doubt = without == Part.DOUBT ? rng.uniform() : rank;
    credit = Math.min(credit + budget, MOST_SAVED * scale + HORIZON * budget + 1);
    double checkRate = without == Part.CHECKS ? 0 : budget * Math.min(1, TRICKLE * suspicion);
    boolean check = rng.uniform() < checkRate * (CHECK_POWER + 1) * Math.pow(doubt, CHECK_POWER);
    // Rows that follow each other are often alike, so the rate builds up after each request.
    double lessonRate = credit / HORIZON * budget * (rows - lastRequest);
    boolean lesson = (leftInSpell > 0 || without == Part.SAVING) && 1 - doubt < lessonRate;
    if (credit < 1 || !(check || lesson)) {
      return Reason.NONE;
    }
    credit--;
    leftInSpell--;
    lastRequest = rows;
    return check ? Reason.CHECK : Reason.LESSON;
  }

  /** The share of the latest rows that were surer, with ties broken at random. */
  private double rank(double lead) {
    int seen = (int) Math.min(rows, HORIZON);
    int surer = 0;
    int tied = 1;
    for (int i = 0; i < seen; i++) {
      surer += leads[i] > lead ? 1 : 0;
      tied += leads[i] == lead ? 1 : 0;
    }
    leads[(int) (rows++ % HORIZON)] = lead;
    return (surer + tied * rng.uniform()) / (seen + 1);
  }
}
