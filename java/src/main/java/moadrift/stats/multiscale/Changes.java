package moadrift.stats.multiscale;

import static moadrift.stats.multiscale.Kinds.CATEGORY;
import static moadrift.stats.multiscale.Kinds.MISSING;
import static moadrift.stats.multiscale.Kinds.PRODUCT;
import static moadrift.stats.multiscale.Kinds.REPEAT;
import static moadrift.stats.multiscale.Kinds.UNSEEN;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import moadrift.core.Change;

/**
 * Says how each feature of a finding moved, in its own units.
 *
 * @param earlier the rows just before {@code rows}
 * @param rows those since the start, or the latest of them
 */
public record Changes(
    Finding finding, Scorer scorer, double[][] earlier, double[][] rows, double[][] scores) {
  // A feature is stuck if at least this share of its values repeat, and that is this much more.
  private static final double STUCK = 0.85;
  private static final double MORE_STUCK = 0.25;

  /** A mean that moved this many standard deviations explains whichever score noticed. */
  private static final double PLAIN_SHIFT = 0.75;
  private static final int LEAST_EARLIER = 16;

  /** A product score's mean is about this multiple of the correlation. */
  private static final double PRODUCT_SLOPE = 0.4;

  /** Picks the plainest account. The earlier rows of a drifted feature give its value before. */
  public Change of(int feature, boolean drifted) {
    int[] own = Arrays.stream(finding.moved)
        .filter(i -> scorer.features[i] == feature || scorer.partners[i] == feature).toArray();
    List<Integer> kinds = Arrays.stream(own).mapToObj(i -> scorer.kinds[i]).toList();
    Change missing = share(feature, "missing", scorer.starts[MISSING] + feature, Double.NaN);
    Change stuck = share(feature, "stuck", scorer.starts[REPEAT] + feature, Double.NaN);
    double gaps = missing.after() - missing.before();
    double repeats = stuck.after() - stuck.before();
    boolean byRepeats = kinds.get(0) == REPEAT;
    if (kinds.contains(MISSING) || byRepeats && 2 * Math.abs(gaps) > Math.abs(repeats)) {
      return missing;
    }
    if (stuck.after() >= STUCK && repeats >= MORE_STUCK || byRepeats && repeats > 0) {
      return stuck;
    }
    if (Arrays.binarySearch(scorer.categories.features, feature) >= 0) {
      return ofCategory(feature);
    }
    double[] values = Vectors.measured(rows, feature);
    return byRepeats || values.length == 0
        ? stuck : ofNumber(feature, values, own[0], kinds, drifted);
  }

  private Change share(int feature, String kind, int score, double code) {
    double after = Vectors.mean(Vectors.column(scores, score));
    return new Change(feature, kind, Math.min(1, Math.max(0, finding.before[score])),
        Math.min(1, Math.max(0, after)), code);
  }

  private Change ofCategory(int feature) {
    int[] own = Vectors.where(scorer.size(), i -> scorer.features[i] == feature
        && (scorer.kinds[i] == CATEGORY || scorer.kinds[i] == UNSEEN));
    int score = own[Vectors.argmax(Vectors.of(own.length, i -> finding.evidence[own[i]]))];
    if (scorer.kinds[score] == CATEGORY) {
      double code = scorer.categories.named[score - scorer.starts[CATEGORY]];
      return share(feature, "category", score, code);
    }
    double latest = Arrays.stream(Vectors.measured(rows, feature))
        .filter(code -> scorer.categories.find(score - scorer.starts[UNSEEN], code) < 0)
        .reduce(Double.NaN, (older, newer) -> newer);
    return share(feature, "new_category", score, latest);
  }

  private Change ofNumber(
      int feature, double[] values, int top, List<Integer> kinds, boolean drifted) {
    int place = Arrays.binarySearch(scorer.ranks.features, feature);
    double[] marks = Vectors.column(scorer.ranks.marks, place);
    double[] before = Vectors.measured(earlier, feature);
    boolean lately = drifted && before.length >= LEAST_EARLIER;
    double wasMean = lately ? Vectors.mean(before) : marks[Ranks.MEAN];
    double wasDeviation = lately ? Vectors.deviation(before) : marks[Ranks.DEVIATION];
    double mean = Vectors.mean(values);
    double deviation = Vectors.deviation(values);
    double low = marks[Ranks.LOW];
    double high = marks[Ranks.HIGH];

    boolean inside = scorer.ranks.shareOutside(place, values) < 0.5;
    double least = Arrays.stream(values).min().orElseThrow();
    double most = Arrays.stream(values).max().orElseThrow();
    boolean far = Math.max(most - high, low - least) > marks[Ranks.WIDTH];
    if (inside && !drifted && (far || kinds.get(0) == Kinds.RANGE)) {
      boolean above = most - high >= low - least;
      return change(feature, "out_of_range", above ? high : low, above ? most : least);
    }
    // The latest rows may be only part of a cycle. The level scores cover more, or allow for it.
    boolean cutShort = earlier.length == 1;
    if (inside && (cutShort || scorer.profile != null)) {
      double level = cutShort ? finding.after[place] : Vectors.mean(Vectors.column(scores, place));
      mean = wasMean + (level - finding.before[place]) / Kinds.UNIT * wasDeviation;
    }
    double shift = Math.abs(mean - wasMean);
    double plain = Math.max(PLAIN_SHIFT, 3 / Math.sqrt(values.length));
    boolean noticed = kinds.contains(Kinds.LEVEL) || kinds.get(0) == Kinds.RESIDUAL;
    if (shift > plain * Math.max(deviation, wasDeviation)
        || noticed && shift >= deviation - wasDeviation) {
      return change(feature, "level", wasMean, mean);
    }
    if (kinds.get(0) == Kinds.STEP && values.length > 1) {
      double[] steps =
          Vectors.sorted(Vectors.of(values.length - 1, i -> Math.abs(values[i + 1] - values[i])));
      return change(feature, "noise", marks[Ranks.USUAL_STEP], steps[steps.length / 2]);
    }
    if (kinds.get(0) == PRODUCT && Collections.min(kinds) > Kinds.SPREAD) {
      int pair = top - scorer.starts[PRODUCT];
      int[][] places = scorer.relations.products;
      double was = scorer.relations.correlations[pair];
      double now = Vectors.dot(
          Relations.line(scores, places[0][pair]), Relations.line(scores, places[1][pair]));
      if (cutShort || now == 0) {
        now = Vectors.clip(was + (finding.after[top] - finding.before[top]) / PRODUCT_SLOPE, 1);
      }
      return change(feature, "relation", was, now);
    }
    return change(feature, "spread", wasDeviation, deviation);
  }

  private static Change change(int feature, String kind, double before, double after) {
    return new Change(feature, kind, before, after, Double.NaN);
  }
}
