package moadrift.stats.multiscale;

import static moadrift.stats.multiscale.Ladder.BEGIN;
import static moadrift.stats.multiscale.Ladder.COUNT;
import static moadrift.stats.multiscale.Ladder.LEAST_BASELINE;
import static moadrift.stats.multiscale.Ladder.MOMENTS;
import static moadrift.stats.multiscale.Ladder.SUM;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import moadrift.core.Change;

/**
 * The drifts that are open, so that one change raises one alarm, and its end another.
 *
 * <p>A feature's drift restarts the baselines of its scores, and only of those.
 */
public final class Drifts implements Serializable {
  private static final long serialVersionUID = 1L;

  private static final long NONE = -1;

  // A drift has ended if less than this share of it is left, and this is no chance lull: the
  // squared z-values of its scores' ways back add up to so much.
  private static final double FADED = 0.25;
  private static final double SURELY_FADED = 16;
  private static final double PLAINLY_AWAY = 1.5 * Kinds.UNIT;

  /** A score that steps this far at once is not part of a gradual drift. */
  private static final double ABRUPT = 0.5;

  // A feature that lies this share of its range outside it, over so many rows, is recentred.
  private static final double FAR = 0.2;
  private static final int FAR_ROWS = 128;

  // A gap is brief if it lasts at most so many rows, and at most this share of all rows so far.
  private static final int BRIEF_ROWS = 256;
  private static final double BRIEF_SHARE = 1.0 / 256;

  // By score: the baseline that it left; its longest brief gap that has ended; how far it moved.
  final double[][] usual;
  final double[] gaps;
  private final double[] shifts;

  // By feature: the drift's first row; when it can be judged; its values and category; its kind.
  private final long[] since;
  private final long[] settled;
  private final double[][] reported;
  private final String[] reportedKinds;

  private final Scorer scorer;
  private final Ladder ladder;
  private long latestStart = NONE;
  private boolean[] latestKinds = new boolean[Kinds.KINDS];

  public Drifts(Scorer scorer, Ladder ladder) {
    this.scorer = scorer;
    this.ladder = ladder;
    since = new long[scorer.width()];
    Arrays.fill(since, NONE);
    settled = new long[since.length];
    reported = new double[since.length][3];
    reportedKinds = new String[since.length];
    Arrays.fill(reportedKinds, "");
    gaps = new double[scorer.size()];
    usual = new double[MOMENTS][scorer.size()];
    shifts = new double[scorer.size()];
  }

  public Scorer scorer() {
    return scorer;
  }

  public Ladder ladder() {
    return ladder;
  }

  public boolean hasDrifted(int feature) {
    return since[feature] != NONE;
  }

  /** Gives the features that have drifted. */
  public int[] features() {
    return IntStream.range(0, since.length).filter(this::hasDrifted).toArray();
  }

  /** Gives the rows since the latest open drift began, or else all. */
  public long steadyRows() {
    return ladder.rows() - Math.max(0, Arrays.stream(since).max().orElseThrow());
  }

  /** Flags the scores of the features that have drifted. */
  boolean[] drifted() {
    return touching(Vectors.flags(since.length, this::hasDrifted));
  }

  /**
   * Whether the score is a drifted feature's product, which follows its other factor's cycles now.
   * Those that make up a change of relation stay, since they show its end.
   */
  boolean isMuted(int score) {
    return scorer.kinds[score] == Kinds.PRODUCT && shifts[score] == 0
        && (hasDrifted(scorer.features[score]) || hasDrifted(scorer.partners[score]));
  }

  public int[] featuresOf(Finding finding) {
    return featuresOf(finding.moved);
  }

  /** Names the scores' features; a pair's only if neither moved by itself. */
  private int[] featuresOf(int[] scores) {
    int[] own = scorer.features;
    int[] other = scorer.partners;
    boolean[] alone =
        flags(Arrays.stream(scores).filter(i -> own[i] == other[i]).map(i -> own[i]).toArray());
    return Arrays.stream(scores)
        .filter(i -> own[i] == other[i] || !alone[own[i]] && !alone[other[i]])
        .flatMap(i -> IntStream.of(own[i], other[i])).distinct().toArray();
  }

  /**
   * Opens a drift, or adds to the one that the finding is part of. True if it is new. While the
   * reference is {@code doubtful}, only a fault opens a second drift.
   */
  public boolean open(Finding finding, List<Change> changes, boolean doubtful) {
    double[][] totals = ladder.totals;
    long known = knownStart(finding, doubtful);
    boolean[] was = drifted();
    for (Change change : changes) {
      int feature = change.feature();
      report(change);
      since[feature] = known == NONE ? finding.start() : known;
      settled[feature] = ladder.rows() + Math.max(LEAST_BASELINE, 3 * finding.length);
    }
    boolean[] drifted = drifted();
    for (int i : Vectors.where(was.length, i -> drifted[i] && !was[i])) {
      double earlier = Math.max(1, totals[COUNT][i] - finding.length);
      for (int moment = 0; moment < MOMENTS; moment++) {
        usual[moment][i] = totals[moment][i] * earlier / Math.max(1, totals[COUNT][i]);
      }
      usual[SUM][i] = finding.before[i] * earlier;
    }
    boolean[] restarted = restart(changes.stream().mapToInt(Change::feature).toArray());
    Arrays.setAll(shifts, i -> restarted[i] && was[i] ? 0 : shifts[i]);
    int[] moved = Arrays.stream(finding.moved).filter(i -> restarted[i]).toArray();
    boolean[] byFactor = touching(flags(Arrays.stream(moved)
        .filter(i -> scorer.kinds[i] <= Kinds.SPREAD).map(i -> scorer.features[i]).toArray()));
    Arrays.stream(moved).filter(i -> !byFactor[i] || scorer.kinds[i] != Kinds.PRODUCT)
        .forEach(i -> shifts[i] = finding.after[i] - mean(usual, i));
    if (known == NONE) {
      latestStart = finding.start();
      latestKinds = new boolean[Kinds.KINDS];
      Arrays.stream(finding.moved).forEach(i -> latestKinds[scorer.kinds[i]] = true);
    }
    return known == NONE;
  }

  /** Keeps a drift's first account, and brings it up to date from later ones of its kind. */
  private void report(Change change) {
    int feature = change.feature();
    if (!hasDrifted(feature)) {
      reported[feature] = new double[] {change.before(), change.after(), change.category()};
      reportedKinds[feature] = change.kind();
    } else if (change.kind().equals(reportedKinds[feature]) && Double.isNaN(reported[feature][2])) {
      reported[feature][1] = change.after();
    }
  }

  /** In an autocorrelated feature, a brief gap that has ended is a burst, which will recur. */
  private void noteGap(int feature) {
    int score = scorer.starts[Kinds.MISSING] + feature;
    long length = ladder.rows() - since[feature];
    boolean brief = length <= Math.min(BRIEF_ROWS, BRIEF_SHARE * ladder.rows());
    if (brief && shifts[score] > 0 && ladder.totals[Ladder.DEPENDENT][score] > 0) {
      gaps[score] = Math.max(gaps[score], length);
    }
  }

  /** Ends these features' drifts, and gives their scores their usual baselines back. */
  public List<Change> close(int[] features) {
    boolean[] was = drifted();
    for (int feature : features) {
      noteGap(feature);
      since[feature] = NONE;
      int place = Arrays.binarySearch(scorer.ranks.features, feature);
      if (place >= 0) {
        scorer.ranks.undoRecentring(place);
      }
    }
    restart(features);
    boolean[] drifted = drifted();
    for (int i : Vectors.where(was.length, i -> was[i] && !drifted[i])) {
      for (int moment = 0; moment < MOMENTS; moment++) {
        ladder.totals[moment][i] = usual[moment][i];
      }
      ladder.totals[BEGIN][i] = ladder.rows();
      shifts[i] = 0;
    }
    latestStart = NONE;
    return Arrays.stream(features).mapToObj(
        i -> new Change(i, "returned", reported[i][1], reported[i][0], reported[i][2])).toList();
  }

  /** Gives the features that the finding brings back. The scores are those since its start. */
  public int[] returned(Finding finding, double[][] scores) {
    boolean[] drifted = drifted();
    if (!drifted[finding.moved[0]]) {
      return new int[0];
    }
    int[] moved = Arrays.stream(finding.moved).filter(i -> drifted[i]).toArray();
    int length = scores.length;
    double[] sums = Vectors.of(scorer.size(), i -> Vectors.sum(Vectors.column(scores, i)));
    double further = Arrays.stream(moved).mapToDouble(i -> finding.evidence[i] * (Math.pow(
        (sums[i] / length - mean(usual, i)) / (finding.after[i] - finding.before[i]), 2) - 1))
        .sum();
    double[][] baseline = {Vectors.of(sums.length, i -> usual[COUNT][i] + length),
      Vectors.of(sums.length, i -> usual[SUM][i] + sums[i])};
    int rung = rung(length);
    double[] evidence = ladder.evidence(rung, length, sums, baseline);
    double limit = Finding.chiSquareLimit(Finding.NAMING_ALPHA / sums.length);
    // A slow feature's evidence is weak even when it is plainly far from the reference.
    IntPredicate plain = i -> scorer.kinds[i] == Kinds.LEVEL
        && Math.abs(sums[i] / length - mean(usual, i)) > PLAINLY_AWAY;
    boolean[] still = flags(IntStream.range(0, sums.length)
        .filter(i -> drifted[i] && (evidence[i] > limit || plain.test(i)))
        .filter(i -> scorer.features[i] == scorer.partners[i] || shifts[i] != 0)
        .flatMap(i -> IntStream.of(scorer.features[i], scorer.partners[i])).toArray());
    int[] named = Arrays.stream(featuresOf(moved)).filter(this::hasDrifted).toArray();
    if (further >= 0 || named.length == 0 || still[named[0]]) {
      return new int[0];
    }
    List<Long> starts = Arrays.stream(named).mapToObj(i -> since[i]).distinct().toList();
    IntStream alike = IntStream.range(0, since.length).filter(i -> starts.contains(since[i]));
    return IntStream.concat(Arrays.stream(named), alike).distinct().filter(i -> !still[i])
        .toArray();
  }

  /** Gives the features of a drift whose rows since its alarm are like the reference. */
  public int[] faded() {
    double[] away = Vectors.of(shifts.length, i -> mean(ladder.totals, i) - mean(usual, i));
    boolean[] recentred = flags(IntStream.range(0, scorer.ranks.features.length)
        .filter(scorer.ranks::isRecentred)
        .map(place -> scorer.ranks.features[place]).toArray());
    for (long start : Arrays.stream(since).filter(x -> x != NONE).distinct().sorted().toArray()) {
      int[] members = Vectors.where(since.length, i -> since[i] == start);
      boolean[] touched = touching(flags(members));
      double[] own = Vectors.of(shifts.length, i -> touched[i] ? shifts[i] : 0);
      if (Arrays.stream(members).allMatch(i -> settled[i] <= ladder.rows() && !recentred[i])
          && Vectors.dot(own, away) < FADED * Vectors.dot(own, own) && hasLeft(own, away)) {
        return members;
      }
    }
    return new int[0];
  }

  /** Whether the rows since the drift's alarm surely differ from its level. */
  private boolean hasLeft(double[] own, double[] away) {
    double evidence = 0;
    for (int i : Vectors.where(own.length, score -> own[score] != 0)) {
      double count = ladder.totals[COUNT][i];
      double variance = ladder.rungs[Ladder.VARIANCE][rung((long) count)][i];
      evidence += count * Math.pow(own[i] - away[i], 2) / variance;
    }
    return evidence > SURELY_FADED;
  }

  private static int rung(long length) {
    int bits = Vectors.bitLength(Math.max(0, length - 1));
    return Math.min(Ladder.RUNGS - 1, Math.max(0, bits - 5));
  }

  /**
   * Moves the scale of features that have left it, so that their next change shows too. Moves it
   * back once their values are within the range again. True if it moved any.
   */
  public boolean recentre(History history) {
    Ranks ranks = scorer.ranks;
    IntStream.Builder moved = IntStream.builder();
    for (int place = 0; place < ranks.features.length; place++) {
      int feature = ranks.features[place];
      double count = ladder.totals[COUNT][scorer.starts[Kinds.RANGE] + place];
      boolean far = ladder.totals[SUM][scorer.starts[Kinds.RANGE] + place] > FAR * count;
      if (hasDrifted(feature) && count >= FAR_ROWS && (far || ranks.isRecentred(place))) {
        double[] values = Vectors.measured(history.latest(FAR_ROWS), feature);
        if (values.length > 0 && (far || ranks.shareOutside(place, values) < FAR / 2)) {
          ranks.undoRecentring(place);
          if (far) {
            ranks.recentre(place, values);
          }
          moved.add(feature);
        }
      }
    }
    int[] features = moved.build().toArray();
    restart(features);
    return features.length > 0;
  }

  /** Gives the start of the open drift that the finding is part of, if any. */
  private long knownStart(Finding finding, boolean doubtful) {
    int top = finding.moved[0];
    int kind = scorer.kinds[top];
    double step = finding.after[top] - finding.before[top];
    long open = Math.max(since[scorer.features[top]], since[scorer.partners[top]]);
    if (open != NONE && (kind < Kinds.FAULTS || shifts[top] != 0)) {
      // A gradual drift goes on in the same direction, with no long rest in between.
      double rest = finding.start() - (ladder.rows() - ladder.totals[COUNT][top]);
      boolean further = shifts[top] * step >= 0 && Math.abs(step) < ABRUPT;
      if (further && rest <= 2 * (ladder.rows() - finding.start()) + LEAST_BASELINE) {
        return open;
      }
    }
    boolean fault = kind >= Kinds.FAULTS || kind == Kinds.RANGE && step >= ABRUPT;
    if (latestStart == NONE || fault && !latestKinds[kind]) {
      return NONE;
    }
    if (doubtful && (kind < Kinds.STEP || Math.abs(step) < ABRUPT)) {
      return latestStart;
    }
    boolean close = Math.abs(finding.start() - latestStart) <= LEAST_BASELINE;
    return close || finding.couldStartAt(latestStart) ? latestStart : NONE;
  }

  private boolean[] restart(int[] features) {
    boolean[] chosen = touching(flags(features));
    Arrays.fill(ladder.ratios, 0);
    for (int i : Vectors.where(chosen.length, i -> chosen[i])) {
      for (int moment = 0; moment < MOMENTS; moment++) {
        ladder.totals[moment][i] = 0;
      }
      ladder.totals[BEGIN][i] = ladder.rows() + LEAST_BASELINE;
    }
    return chosen;
  }

  private boolean[] flags(int[] features) {
    boolean[] flags = new boolean[since.length];
    Arrays.stream(features).forEach(feature -> flags[feature] = true);
    return flags;
  }

  private boolean[] touching(boolean[] features) {
    return Vectors.flags(scorer.size(),
        i -> features[scorer.features[i]] || features[scorer.partners[i]]);
  }

  private static double mean(double[][] baseline, int score) {
    return baseline[SUM][score] / Math.max(1, baseline[COUNT][score]);
  }
}
