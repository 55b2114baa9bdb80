package moadrift.pipeline.budget;

import java.io.Serializable;
import java.util.Arrays;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import moadrift.core.Probabilities;

/**
 * How much each voter counts. The weights are those of an online logistic regression of the labels
 * on the votes, so they follow the recent record, and voters that repeat each other share theirs.
 */
final class VoteWeights implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final double STEP = 0.2;
  private static final double LEAST = 0.05;

  /** Far beyond certainty, and keeps the odds finite on a stream with no errors. */
  private static final double MOST = 20;

  /** The class with the highest weighted vote, and how far it is ahead of the next. */
  record Winner(double label, double margin) {}

  private final double[] weights;

  VoteWeights(double[] start) {
    weights = start;
  }

  /** Of classes that tie, the one named first wins, so no result depends on how they are coded. */
  Winner count(Votes votes) {
    int winner = 0;
    double best = 0;
    double second = 0;
    for (int place = 0; place < votes.size(); place++) {
      double score = score(votes, place);
      second = Math.max(second, Math.min(best, score));
      if (score > best) {
        best = score;
        winner = place;
      }
    }
    return new Winner(votes.label(winner), best - second);
  }

  /** The regression's probabilities for one row, of the known classes and any others voted for. */
  Probabilities probabilities(Votes votes, double[] known) {
    DoubleStream named = IntStream.range(0, votes.size()).mapToDouble(votes::label);
    double[] classes =
        DoubleStream.concat(Arrays.stream(known), named).distinct().sorted().toArray();
    double[] odds = new double[classes.length];
    Arrays.fill(odds, 1.0 / Math.max(1, classes.length - votes.size()));
    for (int place = 0; place < votes.size(); place++) {
      odds[Arrays.binarySearch(classes, votes.label(place))] = Math.exp(score(votes, place));
    }
    double total = Arrays.stream(odds).sum();
    double[] shares = Arrays.stream(odds).map(x -> x / total).toArray();
    return new Probabilities(classes, new double[][] {shares});
  }

  void learn(Votes votes, double label) {
    double[] odds = new double[votes.size()];
    // The classes that nobody named share a score of 0.
    double total = 1;
    for (int place = 0; place < odds.length; place++) {
      odds[place] = Math.exp(score(votes, place));
      total += odds[place];
    }
    double[] gradient = new double[weights.length];
    for (int place = 0; place < odds.length; place++) {
      double residual = (votes.label(place) == label ? 1 : 0) - odds[place] / total;
      for (int voter = 0; voter < weights.length; voter++) {
        gradient[voter] += residual * votes.support(place)[voter];
      }
    }
    for (int voter = 0; voter < weights.length; voter++) {
      weights[voter] = Math.max(LEAST, Math.min(MOST, weights[voter] + STEP * gradient[voter]));
    }
  }

  private double score(Votes votes, int place) {
    double score = 0;
    for (int voter = 0; voter < weights.length; voter++) {
      score += weights[voter] * votes.support(place)[voter];
    }
    return score;
  }
}
