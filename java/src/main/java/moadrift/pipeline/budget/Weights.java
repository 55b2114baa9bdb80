package moadrift.pipeline.budget;

import java.io.Serializable;

/**
 * How much each voter counts. The weights are those of an online logistic regression of the labels
 * on the votes, so they follow the recent record, and voters that repeat each other share theirs.
 */
final class Weights implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final double STEP = 0.2;
  private static final double LEAST = 0.05;

  /** Far beyond certainty, and keeps the odds finite on a stream with no errors. */
  private static final double MOST = 20;

  /** The winner of a poll, and how far it is ahead of the next class. */
  record Verdict(double label, double lead) {}

  private final double[] weights;

  Weights(double[] start) {
    weights = start;
  }

  /** Of classes that tie, the one named first wins, so no result depends on how they are coded. */
  Verdict count(Poll poll) {
    int winner = 0;
    double best = 0;
    double second = 0;
    for (int place = 0; place < poll.size(); place++) {
      double score = score(poll, place);
      second = Math.max(second, Math.min(best, score));
      if (score > best) {
        best = score;
        winner = place;
      }
    }
    return new Verdict(poll.label(winner), best - second);
  }

  void learn(Poll poll, double label) {
    double[] odds = new double[poll.size()];
    // The classes that nobody named share a score of 0.
    double total = 1;
    for (int place = 0; place < odds.length; place++) {
      odds[place] = Math.exp(score(poll, place));
      total += odds[place];
    }
    double[] slope = new double[weights.length];
    for (int place = 0; place < odds.length; place++) {
      double surprise = (poll.label(place) == label ? 1 : 0) - odds[place] / total;
      for (int voter = 0; voter < weights.length; voter++) {
        slope[voter] += surprise * poll.support(place)[voter];
      }
    }
    for (int voter = 0; voter < weights.length; voter++) {
      weights[voter] = Math.max(LEAST, Math.min(MOST, weights[voter] + STEP * slope[voter]));
    }
  }

  private double score(Poll poll, int place) {
    double score = 0;
    for (int voter = 0; voter < weights.length; voter++) {
      score += weights[voter] * poll.support(place)[voter];
    }
    return score;
  }
}
