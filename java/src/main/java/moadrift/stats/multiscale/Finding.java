package moadrift.stats.multiscale;

import static moadrift.stats.multiscale.Ladder.BEGIN;
import static moadrift.stats.multiscale.Ladder.COUNT;
import static moadrift.stats.multiscale.Ladder.SINGLE;
import static moadrift.stats.multiscale.Ladder.SUM;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import moadrift.stats.Order;

/** What lies behind a test that passed its limit: which scores moved, and since when. */
public final class Finding {
  static final double NAMING_ALPHA = 0.01;
  private static final double FALSE_DISCOVERIES = 0.01;

  /** A step that fits at least this share as well as the best is a possible start. */
  private static final double LEAST_FIT = 0.75;

  final long length;

  // By score: the evidence, and the means before and after the window's first row.
  final double[] evidence;
  final double[] before;
  final double[] after;

  /** The scores that moved, strongest first. */
  final int[] moved;
  private final List<Step> steps;
  private final Step best;

  private record Step(long start, double fit) {}

  public Finding(Ladder ladder, Scorer scorer, double[][] latestScores) {
    int rung = (int) ladder.found[1];
    int blocks = (int) ladder.found[2];
    double[][] totals = ladder.totals;
    long first = ladder.windowStart(rung, blocks);
    double[] sums = Vectors.of(scorer.size(), i -> ladder.windowSum(rung, blocks, i));
    length = ladder.rows() - first;
    double[] all = ladder.evidence(rung, length, sums, totals);
    evidence = Vectors.of(sums.length, i -> totals[BEGIN][i] <= first ? all[i] : 0);
    before = Vectors.of(sums.length,
        i -> (totals[SUM][i] - sums[i]) / Math.max(1, totals[COUNT][i] - length));
    after = Vectors.of(sums.length, i -> sums[i] / length);
    moved = moved(scorer, totals[Ladder.WEIGHT], (int) ladder.found[3]);
    steps = steps(ladder, latestScores);
    best = steps.get(Vectors.argmax(steps.stream().mapToDouble(Step::fit).toArray()));
  }

  /** Gives the estimated first row of the change. */
  public long start() {
    return best.start;
  }

  boolean couldStartAt(long row) {
    Step nearest = steps.stream().reduce((one, other) ->
        Math.abs(other.start - row) < Math.abs(one.start - row) ? other : one).orElseThrow();
    return Math.abs(nearest.start - row) <= length / 2.0 && nearest.fit >= LEAST_FIT * best.fit;
  }

  /** Approximates the upper quantile of a chi-square with one degree of freedom. */
  static double chiSquareLimit(double alpha) {
    return -2 * Math.log(alpha) - 3;
  }

  /** Chooses by Benjamini and Hochberg within the kind that fired, and by Bonferroni outside. */
  private int[] moved(Scorer scorer, double[] weights, int test) {
    int kind = test != SINGLE ? test : scorer.kinds[Vectors.argmax(evidence)];
    int[] among = Order.strongestFirst(evidence,
        i -> scorer.kinds[i] == kind && (weights[i] > 0 || test == SINGLE)).toArray();
    double excess = Vectors.sum(Vectors.of(among.length, i -> evidence[among[i]] - 1));
    double taken = 0;
    int count = 1;
    for (int rank = 1; rank <= among.length; rank++) {
      double own = evidence[among[rank - 1]];
      // A thin change may leave no score significant: take those with half of the excess.
      boolean needed = test != SINGLE && taken < excess / 2;
      if (needed || own >= chiSquareLimit(FALSE_DISCOVERIES * rank / among.length)) {
        count = rank;
      }
      taken = Math.max(taken, taken + own - 1);
    }
    double limit = chiSquareLimit(NAMING_ALPHA / evidence.length);
    boolean[] chosen = Vectors.flags(evidence.length, i -> evidence[i] >= limit);
    Arrays.stream(among, 0, count).forEach(i -> chosen[i] = true);
    // A shift in one factor moves a product too, and may show there first.
    for (int[] factors : scorer.relations.products) {
      for (int pair = 0; pair < factors.length; pair++) {
        chosen[factors[pair]] |= chosen[scorer.starts[Kinds.PRODUCT] + pair]
            && evidence[factors[pair]] >= chiSquareLimit(NAMING_ALPHA);
      }
    }
    return Order.strongestFirst(evidence, i -> chosen[i]).toArray();
  }

  /** Fits one step by least squares: at each of the latest rows, and at each earlier cut. */
  private List<Step> steps(Ladder ladder, double[][] latest) {
    double[][] totals = ladder.totals;
    long rows = ladder.rows();
    double[] weights = ofMoved(Vectors.of(after.length, i -> evidence[i] / (after[i] - before[i])));
    double mean = Vectors.dot(weights,
        ofMoved(Vectors.of(after.length, i -> totals[SUM][i] / totals[COUNT][i])));
    List<Step> sums = new ArrayList<>();
    double sum = 0;
    for (int back = 1; back <= latest.length; back++) {
      sum += Vectors.dot(weights, ofMoved(latest[latest.length - back]));
      sums.add(new Step(rows - back, sum));
    }
    for (int cut = 0; cut < Ladder.RUNGS * (Ladder.CUTS - 1); cut++) {
      int rung = cut / (Ladder.CUTS - 1);
      int blocks = 1 + cut % (Ladder.CUTS - 1);
      long start = ladder.windowStart(rung, blocks);
      if (0 <= start && start < rows - latest.length) {
        sums.add(new Step(start, Vectors.dot(weights,
            Vectors.of(moved.length, i -> ladder.windowSum(rung, blocks, moved[i])))));
      }
    }
    double first =
        Math.max(rows - 2 * length, Arrays.stream(ofMoved(totals[BEGIN])).max().orElseThrow());
    double count = Arrays.stream(ofMoved(totals[COUNT])).min().orElseThrow();
    return sums.stream().filter(step -> step.start >= first).map(step -> {
      double since = rows - step.start;
      double surplus = Math.max(0, step.fit - since * mean);
      return new Step(step.start, surplus * surplus / (since * (1 - since / count)));
    }).toList();
  }

  private double[] ofMoved(double[] values) {
    return Vectors.of(moved.length, i -> values[moved[i]]);
  }
}
