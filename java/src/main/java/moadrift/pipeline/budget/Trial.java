package moadrift.pipeline.budget;

import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Function;
import moadrift.core.Forecast;
import moadrift.core.Goal;
import moadrift.core.Model;

/**
 * The sequential champion-challenger test, which says who serves. The challenger must be ahead in
 * two ways: in likelihood, by a CUSUM, which tells soonest whether it knows anything more; and in
 * the metric. It gives way when its lead in the metric is gone, or has long had no proof.
 */
final class Trial implements Serializable {
  private static final long serialVersionUID = 1L;

  /** The evidence, in nats, that is worth more labels; that is enough; and the most it keeps. */
  private static final double PROMISING = 2.5;
  private static final double ENOUGH = 5;
  private static final double MOST = 12;

  /** Is taken off for each label, so that a challenger which is only as good gives way. */
  private static final double RENT = 0.005;

  /** The lead in the metric, in standard errors, that wins; and the one that renews its grace. */
  private static final double STANDARD_ERRORS = 2;
  private static final double PROOF = 1;

  /** With this many labels on their way, winning takes half as much more. */
  private static final double LATE = 150;
  private static final double GRACE_IN_DELAYS = 4;

  /** The labels for which it may serve with no proof. This doubles each time that it returns. */
  private static final int FIRST_GRACE = 50;
  private static final int MOST_GRACE = 800;

  /** A metric that is no mean of losses is computed every so many labels, on the latest. */
  private static final int SCORING_PERIOD = 25;
  private static final int MOST_SCORED = 500;

  /** What one side said of a labelled row. */
  record Answer(double prediction, double[] estimate) implements Serializable {}

  private record Round(double label, Answer original, Answer challenger) implements Serializable {}

  /** A fading sum of the losses that the challenger has saved. */
  private static final class Lead implements Serializable {
    private static final long serialVersionUID = 1L;
    private final double fading;
    private double sum;
    private double squares;

    Lead(double fading) {
      this.fading = fading;
    }

    void add(double saved) {
      sum = fading * sum + saved;
      squares = fading * fading * squares + saved * saved;
    }

    /** The 1 stands for a costly error that has yet to be seen. */
    double inStandardErrors() {
      return sum / Math.sqrt(squares + 1);
    }

    void clear() {
      sum = 0;
      squares = 0;
    }
  }

  private final Target target;
  private final Model original;
  // Over about 50 labels, and about 500.
  private final Lead recent = new Lead(0.98);
  private final Lead overall = new Lead(0.998);
  private int grace;
  private int sinceProof;
  private final Deque<Round> rounds = new ArrayDeque<>();
  private int unscored;
  private double scoredLead;
  private double evidence;
  private boolean won;

  Trial(Target target, Model original) {
    this.target = target;
    this.original = original;
  }

  boolean challengerServes() {
    return won;
  }

  boolean isPromising() {
    return evidence > PROMISING;
  }

  /** Takes a label, and the answers that were given before it was known. */
  void add(double label, Answer own, Answer challenger, double lateLabels) {
    double gain = target.logLikelihoodRatio(label, challenger.estimate, own.estimate);
    // No single label can decide.
    gain = Math.max(-ENOUGH, Math.min(ENOUGH / 2, gain));
    evidence = Math.max(0, Math.min(MOST, evidence + gain - RENT));
    if (target.metric() == Goal.Metric.OTHER) {
      rescore(new Round(label, own, challenger));
    } else {
      double saved = target.loss(label, own.prediction) - target.loss(label, challenger.prediction);
      recent.add(saved);
      overall.add(saved);
    }
    decide(lateLabels);
  }

  /** Late labels make any switch slow to undo, so it then takes more to win and to lose. */
  private void decide(double lateLabels) {
    double winningLead = STANDARD_ERRORS * (1 + lateLabels / (lateLabels + LATE));
    boolean lapsed = ++sinceProof > grace + GRACE_IN_DELAYS * lateLabels && evidence < ENOUGH;
    boolean scored = target.metric() == Goal.Metric.OTHER;
    double lately = scored ? scoredLead : recent.inStandardErrors();
    double onTheWhole = scored ? scoredLead : overall.inStandardErrors();
    sinceProof = lately > PROOF ? 0 : sinceProof;
    if (!won && evidence > ENOUGH && Math.max(lately, onTheWhole) > winningLead) {
      won = true;
      sinceProof = 0;
      grace = Math.min(MOST_GRACE, Math.max(FIRST_GRACE, 2 * grace));
      overall.sum = Math.max(overall.sum, recent.sum);
    } else if (won && (onTheWhole < (lately < 0 ? STANDARD_ERRORS : 0) || lapsed)) {
      won = false;
      evidence = 0;
      recent.clear();
      overall.clear();
    }
  }

  /** Compares the scores on the labels since the evidence began. */
  private void rescore(Round round) {
    rounds.add(round);
    if (evidence == 0 && !won) {
      rounds.clear();
      unscored = 0;
      scoredLead = 0;
    } else if (rounds.size() > MOST_SCORED) {
      rounds.remove();
    }
    if (++unscored >= SCORING_PERIOD && (won || evidence > ENOUGH)) {
      unscored = 0;
      double difference = score(Round::challenger) - score(Round::original);
      scoredLead = difference > 0 ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY;
    }
  }

  private double score(Function<Round, Answer> side) {
    double[] predictions = rounds.stream().map(side).mapToDouble(Answer::prediction).toArray();
    double[][] estimates = rounds.stream().map(side).map(Answer::estimate).toArray(double[][]::new);
    return original.score(rounds.stream().mapToDouble(Round::label).toArray(),
        new Forecast(predictions, target.probabilities(estimates)));
  }
}
