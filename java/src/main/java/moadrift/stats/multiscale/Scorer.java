package moadrift.stats.multiscale;

import static moadrift.stats.multiscale.Kinds.KINDS;
import static moadrift.stats.multiscale.Kinds.MISSING;
import static moadrift.stats.multiscale.Kinds.RANGE;
import static moadrift.stats.multiscale.Kinds.REPEAT;
import static moadrift.stats.multiscale.Kinds.RESIDUAL;
import static moadrift.stats.multiscale.Kinds.STEP;

import java.io.Serializable;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import moadrift.stats.Order;

/**
 * Turns each row into bounded scores, whose means move when its distribution does.
 *
 * <p>{@code kinds}, {@code features} and {@code partners} say what each score is. A score of one
 * feature is its own partner. The scores of one kind are those from {@code starts[kind]} to the
 * next kind's. A value after a row's features is its time, and {@code profile} then has what each
 * hour adds to the scores, which is taken off.
 */
public final class Scorer implements Serializable {
  private static final long serialVersionUID = 1L;

  private static final int SAMPLE_ROWS = 256;

  final Ranks ranks;
  final Categories categories;
  final Relations relations;
  final int[] starts = new int[KINDS + 1];
  final int[] kinds;
  final int[] features;
  final int[] partners;
  double[][] profile;
  private transient double[] clipped;

  public Scorer(double[][] reference, boolean[] nominal) {
    int[] numbers = Vectors.where(nominal.length, i -> !nominal[i]);
    int[] words = Vectors.where(nominal.length, i -> nominal[i]);
    int[] every = IntStream.range(0, nominal.length).toArray();
    ranks = new Ranks(reference, numbers);
    categories = new Categories(reference, words);
    double[][] sampled = sample(reference);
    double[][] levels = new double[sampled.length][3 * numbers.length];
    for (int row = 0; row < sampled.length; row++) {
      ranks.score(sampled[row], false, 2 * numbers.length, levels[row]);
    }
    relations = new Relations(levels, numbers.length);

    int[] smooth = Vectors.where(numbers.length, i -> ranks.marks[Ranks.USUAL_STEP][i] > 0);
    int[][] owners = {numbers, numbers, numeric(relations.residuals[0]),
      numeric(relations.products[0]), categories.owners, numeric(smooth), numbers, words, every,
      every};
    features = Arrays.stream(owners).flatMapToInt(Arrays::stream).toArray();
    owners[RESIDUAL] = numeric(relations.residuals[1]);
    owners[Kinds.PRODUCT] = numeric(relations.products[1]);
    partners = Arrays.stream(owners).flatMapToInt(Arrays::stream).toArray();
    kinds = new int[features.length];
    for (int kind = 0; kind < KINDS; kind++) {
      starts[kind + 1] = starts[kind] + owners[kind].length;
      Arrays.fill(kinds, starts[kind], starts[kind + 1], kind);
    }

    if (reference[0].length > nominal.length) {
      SeasonTotals totals = new SeasonTotals(size());
      double[] scores = new double[size()];
      for (int row = 0; row < reference.length; row++) {
        scoreReference(reference, row, scores);
        totals.add(scores, reference[row][nominal.length]);
      }
      profile = totals.profile();
    }
  }

  private int[] numeric(int[] places) {
    return Arrays.stream(places).map(place -> ranks.features[place]).toArray();
  }

  public int size() {
    return kinds.length;
  }

  int width() {
    return starts[REPEAT] - starts[MISSING];
  }

  /** Gives rows that are spread evenly over all of them. */
  public static double[][] sample(double[][] rows) {
    double[][] sampled = new double[Math.min(SAMPLE_ROWS, rows.length)][];
    Arrays.setAll(sampled, i -> rows[(int) ((long) i * rows.length / sampled.length)]);
    return sampled;
  }

  /** Hands over the scores of the reference's own rows, a tick at a time. */
  public void ticks(double[][] reference, Consumer<double[][]> taker) {
    double[][] tick = new double[Ladder.TICK][size()];
    for (int row = 0; row < reference.length; row++) {
      scoreReference(reference, row, tick[row % Ladder.TICK]);
      if ((row + 1) % Ladder.TICK == 0) {
        taker.accept(tick);
      }
    }
  }

  private void scoreReference(double[][] reference, int row, double[] scores) {
    double[] previous = row > 0 ? reference[row - 1] : Vectors.of(width(), i -> Double.NaN);
    score(reference[row], previous, true, true, scores);
  }

  /** Scores rows that follow {@code previous}. */
  public double[][] scores(double[][] rows, double[] previous, boolean recentred) {
    double[][] scores = new double[rows.length][size()];
    for (int row = 0; row < rows.length; row++) {
      score(rows[row], row == 0 ? previous : rows[row - 1], false, recentred, scores[row]);
    }
    return scores;
  }

  public void score(double[] row, double[] previous, double[] scores) {
    score(row, previous, false, true, scores);
  }

  private void score(
      double[] row, double[] previous, boolean heldOut, boolean recentred, double[] scores) {
    if (clipped == null) {
      clipped = new double[ranks.features.length];
    }
    Arrays.fill(scores, 0);
    ranks.score(row, recentred, starts[RANGE], scores);
    relations.score(starts[RESIDUAL], scores, clipped);
    categories.score(row, heldOut, starts, scores);
    scoreOrder(row, previous, recentred, scores);
    if (profile != null && Double.isFinite(row[width()])) {
      double[] expected = profile[SeasonTotals.hour(row[width()], SeasonTotals.WEEK)];
      for (int i = 0; i < scores.length; i++) {
        scores[i] -= expected[i];
      }
    }
  }

  /** Writes whether each value is missing or repeats the last, and the steps of smooth ones. */
  private void scoreOrder(double[] row, double[] previous, boolean recentred, double[] scores) {
    for (int feature = 0; feature < width(); feature++) {
      if (!Order.isMeasured(row[feature])) {
        scores[starts[MISSING] + feature] = 1;
      }
      if (row[feature] == previous[feature]) {
        scores[starts[REPEAT] + feature] = 1;
      }
    }
    for (int place = 0, score = starts[STEP]; score < starts[STEP + 1]; place++) {
      double usual = ranks.marks[Ranks.USUAL_STEP][place];
      if (usual > 0) {
        double step = Math.abs(row[features[score]] - previous[features[score]])
            * (recentred ? ranks.marks[Ranks.SCALE][place] : 1);
        scores[score++] = Order.isMeasured(step) ? 2 * step / (step + usual) - 1 : 0;
      }
    }
  }
}
