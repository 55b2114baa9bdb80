package moadrift.stats.multiscale;

import static moadrift.stats.multiscale.Ladder.COUNT;
import static moadrift.stats.multiscale.Ladder.DEPENDENT;
import static moadrift.stats.multiscale.Ladder.SUM;

import java.util.Arrays;
import java.util.Set;

/** Turns the highest evidence that the reference itself showed into factors on the limits. */
record Records(double[][] highest, Ladder ladder, Scorer scorer, double[] single) {
  // A window may have this many times the evidence that any like it had in the reference.
  private static final double MARGIN = 2;
  private static final double PRODUCT_MARGIN = 4;
  private static final double POOLED_MARGIN = 1.5;

  // A reference of this many windows that never came near the limit lowers it, to a multiple of its
  // record and at most to a share. The longer-tailed kinds keep theirs.
  private static final int MANY_WINDOWS = 200;
  private static final double LOWERED_MARGIN = 3;
  private static final double LEAST_TOLERANCE = 0.3;
  private static final Set<Integer> LONG_TAILED =
      Set.of(Kinds.RESIDUAL, Kinds.PRODUCT, Kinds.CATEGORY, Kinds.RANGE);

  // Likewise for repeats, in a feature that changes often enough: to a share of a stuck window's.
  private static final int STUCK_WINDOWS = 20;
  private static final double STUCK_MARGIN = 1.25;
  private static final double STUCK_SHARE = 0.85;
  private static final double MOST_REPEATS = 0.9;

  /** Gives the factor on each score's variance and tails. */
  double[] tolerances(int rung) {
    double[][] totals = ladder.totals;
    int length = Ladder.WINDOWS[Ladder.WINDOWS.length - 1] * Ladder.TICK << rung;
    double[][] baseline = {Vectors.of(scorer.size(), i -> totals[COUNT][i] + length),
      Vectors.of(scorer.size(), i -> totals[SUM][i] + length)};
    double[] stuck =
        ladder.evidence(rung, length, Vectors.of(scorer.size(), i -> length), baseline);
    return Vectors.of(scorer.size(), i -> {
      int kind = scorer.kinds[i];
      double ratio = widened(rung, i) / single[rung];
      double raised = Math.max(1, (kind == Kinds.PRODUCT ? PRODUCT_MARGIN : MARGIN) * ratio);
      if (totals[DEPENDENT][i] == 0) {
        return ratio > 1 ? raised : 1;
      }
      boolean known = ratio > 1e-6 && !LONG_TAILED.contains(kind)
          && ladder.rows() >= MANY_WINDOWS * Thresholds.length(rung);
      double tolerance =
          known ? Math.min(raised, Math.max(LEAST_TOLERANCE, LOWERED_MARGIN * ratio)) : raised;
      // A window of nothing but repeats passes, if the reference never came close to one.
      boolean varied = kind == Kinds.REPEAT && totals[SUM][i] < MOST_REPEATS * totals[COUNT][i];
      double reached = Math.max(STUCK_MARGIN * ratio, STUCK_SHARE * stuck[i] / single[rung]);
      return varied && (long) STUCK_WINDOWS * length <= ladder.rows()
          ? Math.min(tolerance, reached) : tolerance;
    });
  }

  /** Gives the least limit of each pooled test. */
  double[] leastPooled(int rung) {
    boolean dependent = Arrays.stream(ladder.totals[DEPENDENT]).anyMatch(flag -> flag > 0);
    return Vectors.of(Kinds.POOLED, test -> {
      double most = widened(rung, scorer.size() + test);
      return dependent || most > ladder.limits[rung][test] ? POOLED_MARGIN * most : 0;
    });
  }

  /** Gives the highest at this rung and its two neighbours. */
  private double widened(int rung, int column) {
    return Math.max(highest[rung][column], Math.max(highest[Math.max(0, rung - 1)][column],
        highest[Math.min(Ladder.RUNGS - 1, rung + 1)][column]));
  }
}
