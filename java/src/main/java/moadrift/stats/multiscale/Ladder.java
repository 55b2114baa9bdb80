package moadrift.stats.multiscale;

import java.io.Serializable;
import java.util.Arrays;
import moadrift.stats.Closeness;

/**
 * Tests each score's latest windows, at lengths that double, against the rows before them.
 *
 * <p>Rung k cuts the stream into blocks of 4 * 2^k rows, and keeps the running totals at the latest
 * seven cuts. At each cut it tests the windows of four and of six blocks, so a row costs the same
 * however many rungs there are. It also adds up the squared differences of adjacent blocks: the
 * Haar wavelet spectrum, from which {@link Noise} tells how far windows normally stray.
 */
public final class Ladder implements Serializable {
  private static final long serialVersionUID = 1L;

  public static final int TICK = 4;
  static final int RUNGS = 16;
  static final int CUTS = 7;

  /** In blocks. Only the first rung tests the two shortest. */
  static final int[] WINDOWS = {2, 3, 4, 6};

  /** A baseline needs this many rows before a window is compared with it. */
  static final int LEAST_BASELINE = 32;

  // The rows of totals, by score. The first four describe its baseline: the rows since its latest
  // change, or the reference and those that were like it. No window may start before BEGIN.
  static final int COUNT = 0;
  static final int SUM = 1;
  static final int SQUARES = 2;
  static final int CUBES = 3;
  static final int MOMENTS = 4;
  static final int TOTAL = 4;
  static final int JITTER = 5;
  static final int BEGIN = 6;
  static final int DEPENDENT = 7;
  static final int MIN_RISE = 8;
  static final int MIN_FALL = 9;
  static final int WEIGHT = 10;

  // The layers of rungs, by rung and score.
  static final int ENERGY = 0;
  static final int PAIRS = 1;
  static final int CAP = 2;
  static final int VARIANCE = 3;
  static final int RISE = 4;
  static final int FALL = 5;

  /** Each pooled kind is a test, and the last test takes single scores. */
  static final int SINGLE = Kinds.POOLED;

  // The rows of work, by score, which hold nothing between ticks.
  private static final int MEANS = 0;
  private static final int INVERSES = 1;
  private static final int EVIDENCE = 2;
  private static final int WEIGHTS = 3;
  private static final int TAILS = 4;

  final double[][] totals;
  final double[][][] rungs;
  final double[][] limits = new double[RUNGS][SINGLE + 1];

  /** The strongest test's ratio to its limit, rung, blocks and test. */
  final double[] found = new double[4];

  /** Each rung's highest at its latest cut, since a long one is seldom tested. */
  final double[] ratios = new double[RUNGS];
  private final int[] starts;
  private final double[][][] cuts;
  private long rows;
  private double usualRatio;
  private long ratiosNoted;
  private transient double[][] work;

  public Ladder(Scorer scorer) {
    starts = scorer.starts;
    totals = new double[WEIGHT + 1][scorer.size()];
    rungs = new double[FALL + 1][RUNGS][scorer.size()];
    cuts = new double[RUNGS][CUTS][scorer.size()];
    for (int rung = 0; rung < RUNGS; rung++) {
      Arrays.fill(rungs[CAP][rung], Double.POSITIVE_INFINITY);
      Arrays.fill(limits[rung], Double.POSITIVE_INFINITY);
    }
  }

  public long rows() {
    return rows;
  }

  /** Gives the ratio of the latest tick's strongest test to its limit. */
  public double ratio() {
    return found[0];
  }

  /** Adds the present highest ratio to the mean that counts as usual. */
  public void noteRatio() {
    usualRatio += (Arrays.stream(ratios).max().orElseThrow() - usualRatio) / ++ratiosNoted;
  }

  public double closeness() {
    return Closeness.of(Arrays.stream(ratios).max().orElseThrow(), usualRatio);
  }

  /** Says that no window may reach back before this row. */
  public void begin() {
    Arrays.fill(totals[BEGIN], rows);
  }

  /**
   * Runs the tests over the reference again, on a copy. Gives, by rung, the highest evidence of
   * each score, and after that the highest statistic of each test.
   */
  public double[][] rehearse(Scorer scorer, double[][] reference) {
    Ladder copy = new Ladder(scorer);
    copy.rows = rows;
    Arrays.setAll(copy.totals, row -> totals[row].clone());
    // Falls show how far a score strays, even where they raise no alarm.
    copy.totals[MIN_FALL] = totals[MIN_RISE];
    for (int rung = 0; rung < RUNGS; rung++) {
      copy.cuts[rung] = Arrays.stream(cuts[rung]).map(double[]::clone).toArray(double[][]::new);
    }
    System.arraycopy(rungs, VARIANCE, copy.rungs, VARIANCE, FALL + 1 - VARIANCE);
    double[][] records = new double[RUNGS][scorer.size() + SINGLE + 1];
    scorer.ticks(reference, tick -> copy.scan(tick, true, records));
    return records;
  }

  /** Takes a tick of rows' scores. Raises the {@code records}, unless they are null. */
  public void scan(double[][] tick, boolean tested, double[][] records) {
    double[] total = totals[TOTAL];
    if (work == null) {
      work = new double[TAILS + 1][total.length];
    }
    addTick(tick[0], tick[1], tick[2], tick[3]);
    rows += TICK;
    found[0] = 0;
    for (int rung = 0; rung < RUNGS; rung++) {
      long cut = rows / (TICK << rung);
      System.arraycopy(total, 0, at(rung, cut), 0, total.length);
      ratios[rung] = 0;
      for (int blocks : WINDOWS) {
        if (tested && blocks <= cut && (rung == 0 || blocks >= 4)) {
          test(rung, blocks, at(rung, cut - blocks), records == null ? null : records[rung]);
        }
      }
      if (cut % 2 == 1) {
        break;
      }
      addPair(rung, cut);
    }
  }

  /** Gives each score's squared z-value, for a window that {@code baseline} includes. */
  double[] evidence(int rung, long length, double[] sums, double[][] baseline) {
    double[] inverses = Vectors.of(sums.length, i -> 1 / Math.max(length, baseline[COUNT][i]));
    double[] result = new double[sums.length];
    weigh(result, rung, length, sums, new double[sums.length], inverses,
        Vectors.of(sums.length, i -> baseline[SUM][i] * inverses[i]));
    return result;
  }

  /** Gives the first row of the window from {@code blocks} before the latest cut. */
  long windowStart(int rung, int blocks) {
    return (rows / (TICK << rung) - blocks) * (TICK << rung);
  }

  double windowSum(int rung, int blocks, int score) {
    return totals[TOTAL][score] - at(rung, rows / (TICK << rung) - blocks)[score];
  }

  private double[] at(int rung, long cut) {
    return cuts[rung][Math.floorMod(cut, CUTS)];
  }

  private void test(int rung, int blocks, double[] start, double[] records) {
    double length = blocks * TICK << rung;
    double first = rows - length;
    double[] begin = totals[BEGIN];
    double[] weights = totals[WEIGHT];
    double[] evidence = work[EVIDENCE];
    weigh(evidence, rung, length, totals[TOTAL], start, work[INVERSES], work[MEANS]);
    double highest = 0;
    for (int test = 0; test <= SINGLE; test++) {
      double pooled = 0;
      for (int i = starts[test], end = test < SINGLE ? starts[test + 1] : begin.length; i < end;
          i++) {
        if (begin[i] > first) {
          evidence[i] = 0;
        } else if (evidence[i] > highest) {
          highest = evidence[i];
        }
        pooled += weights[i] * evidence[i];
      }
      double statistic = test < SINGLE ? pooled : highest;
      double ratio = statistic / limits[rung][test];
      if (ratio > ratios[rung]) {
        ratios[rung] = ratio;
      }
      if (ratio > found[0]) {
        found[0] = ratio;
        found[1] = rung;
        found[2] = blocks;
        found[3] = test;
      }
      if (records != null) {
        records[evidence.length + test] = Math.max(records[evidence.length + test], statistic);
      }
    }
    for (int i = 0; records != null && i < evidence.length; i++) {
      records[i] = Math.max(records[i], evidence[i]);
    }
  }

  /**
   * Writes a two-sample statistic in Bernstein's form, which discounts a long tail's side. The
   * loops are short and have no branch, so that the JIT compiler vectorises them.
   */
  private void weigh(double[] result, int rung, double length, double[] end, double[] start,
      double[] inverses, double[] centres) {
    double[] variance = rungs[VARIANCE][rung];
    double[] rise = rungs[RISE][rung];
    double[] fall = rungs[FALL][rung];
    double[] minRise = totals[MIN_RISE];
    double[] minFall = totals[MIN_FALL];
    double[] weight = work[WEIGHTS];
    double[] tail = work[TAILS];
    for (int i = 0; i < result.length; i++) {
      weight[i] = length - length * length * inverses[i];
    }
    for (int i = 0; i < result.length; i++) {
      result[i] = end[i] - start[i] - length * centres[i];
    }
    for (int i = 0; i < result.length; i++) {
      double above = result[i] - weight[i] * minRise[i];
      double below = result[i] + weight[i] * minFall[i];
      result[i] = (above + Math.abs(above) + (below - Math.abs(below))) * 0.5;
    }
    double perRow = 1 / length;
    for (int i = 0; i < result.length; i++) {
      tail[i] = result[i] * (rise[i] - fall[i]) * (weight[i] * perRow - 0.5);
    }
    for (int i = 0; i < result.length; i++) {
      tail[i] += Math.abs(result[i]) * (rise[i] + fall[i]) * 0.5;
    }
    for (int i = 0; i < result.length; i++) {
      result[i] = result[i] * result[i] / (weight[i] * variance[i] + tail[i] + 1e-12);
    }
  }

  private void addTick(double[] first, double[] second, double[] third, double[] fourth) {
    double[] added = work[MEANS];
    double[] squared = work[INVERSES];
    for (int i = 0; i < added.length; i++) {
      added[i] = first[i] + second[i] + third[i] + fourth[i];
    }
    Arrays.fill(squared, 0);
    double[] cubes = totals[CUBES];
    for (double[] row : new double[][] {first, second, third, fourth}) {
      for (int i = 0; i < added.length; i++) {
        squared[i] += row[i] * row[i];
        cubes[i] += row[i] * row[i] * row[i];
      }
    }
    double[] squares = totals[SQUARES];
    double[] jitter = totals[JITTER];
    for (int i = 0; i < added.length; i++) {
      squares[i] += squared[i];
      jitter[i] += (squared[i] - added[i] * added[i] * (1.0 / TICK)) * (TICK / (TICK - 1.0));
    }
    double[] count = totals[COUNT];
    double[] sums = totals[SUM];
    double[] total = totals[TOTAL];
    for (int i = 0; i < added.length; i++) {
      sums[i] += added[i];
      total[i] += added[i];
    }
    double[] inverses = squared;
    double[] means = added;
    for (int i = 0; i < added.length; i++) {
      count[i] += TICK;
      inverses[i] = 1 / count[i];
      means[i] = sums[i] * inverses[i];
    }
  }

  /** Adds to the spectrum. An independent feature learns nothing from blocks with a change. */
  private void addPair(int rung, long cut) {
    int size = TICK << rung;
    double first = rows - 2L * size;
    double[] end = at(rung, cut);
    double[] middle = at(rung, cut - 1);
    double[] start = at(rung, cut - 2);
    double[] energy = rungs[ENERGY][rung];
    double[] pairs = rungs[PAIRS][rung];
    double[] cap = rungs[CAP][rung];
    for (int i = 0; i < end.length; i++) {
      if (totals[BEGIN][i] <= first || totals[DEPENDENT][i] > 0) {
        double difference = end[i] - 2 * middle[i] + start[i];
        energy[i] += Math.min(cap[i], difference * difference * (0.5 / size));
        pairs[i]++;
      }
    }
  }
}
