package moa.classifiers.core.driftdetection;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import moadrift.core.Limits;
import moadrift.core.Setting;
import moadrift.core.Verdict;
import moadrift.plugin.ParamOption;
import moadrift.stats.Calibration;
import moadrift.stats.LatestRows;
import moadrift.stats.Rows;
import moadrift.stats.space.Scaler;
import moadrift.stats.tallies.Tally;

/**
 * A window test whose statistic depends only on what the rows' codes add up to. A method codes each
 * row, as cells or as scores, and says how far apart two tallies are.
 *
 * <p>Its limit comes from resampling the past rows in runs. A window that passes it must also pass
 * a permutation test against them, since the past may not have shown a rare value yet.
 */
public abstract class AbstractTallyTest extends AbstractWindowTest {
  private static final long serialVersionUID = 1L;

  /** The rows compared with double until they fill this many windows, so their noise is small. */
  private static final int WINDOWS_OF_HISTORY = 10;

  public ParamOption dependence = dependenceOption(preset);

  protected Scaler scaler;
  protected int cells;
  protected double[][] pastCodes;
  protected Tally past;
  protected double limit;
  private double[] inflations;
  private double level;
  private Tally recent;
  private LatestRows windowCodes;
  private List<double[]> leftWindow;

  protected AbstractTallyTest(Sizes paper) {
    super(new Sizes(500, 200, 50), paper);
  }

  /** Fits on scaled rows. Returns the number of cells in a column, or 0 for scores. */
  protected abstract int fitCodes(double[][] rows);

  /** May overwrite the scaled rows. */
  protected abstract double[][] encode(double[][] rows);

  /** The published rule, on the window's tally. */
  protected abstract Verdict published(Tally latest);

  /** In one column. This is the one for scores. */
  protected double distance(Tally earlier, Tally latest, int column) {
    return Math.abs(latest.mean(column) - earlier.mean(column));
  }

  protected double statistic(Tally earlier, Tally latest) {
    double largest = Double.NEGATIVE_INFINITY;
    for (int column = 0; column < latest.width(); column++) {
      largest = Math.max(largest, distance(earlier, latest, column));
    }
    return largest;
  }

  /** For a method whose columns of codes are the scaled features. */
  protected final int[] farthestFeatures(double alarmLimit) {
    double[] distances = new double[recent.width()];
    Arrays.setAll(distances, column -> distance(past, recent, column));
    double largest = Arrays.stream(distances).max().orElseThrow();
    return scaler.featuresOf(distances, (alarmLimit + largest) / 2);
  }

  @Override
  public void start(Setting newSetting) {
    if (!isPublished()) {
      Limits.checkKept(2L * WINDOWS_OF_HISTORY * window.intValue(), newSetting.width());
    }
    super.start(newSetting);
    level = level(window.value(), 1);
  }

  @Override
  protected void takeReference(double[][] reference) {
    Halves halves = halves(reference);
    scaler = new Scaler(halves.fitting(), setting.nominal());
    cells = fitCodes(scaler.apply(halves.fitting()));
    inflations = inflations(dependence, reference);
    compareWith(encode(scaler.apply(halves.held())));
    recent = new Tally(past.width(), cells);
    windowCodes = new LatestRows(window.intValue());
  }

  @Override
  protected Verdict judge(double[][] newRows) {
    for (double[] code : encode(scaler.apply(newRows))) {
      slide(code);
    }
    if (isPublished()) {
      return published(recent);
    }
    double statistic = statistic(past, recent);
    if (statistic > limit) {
      limit = Math.max(limit, permutedLimit());
    }
    Verdict verdict = new Verdict(statistic, limit);
    if (!verdict.alarms() && leftWindow != null && leftWindow.size() >= pastCodes.length) {
      compareWith(Rows.join(pastCodes, leftWindow.toArray(double[][]::new)));
    }
    return verdict;
  }

  private void slide(double[] code) {
    recent.add(code, 1);
    double[] left = windowCodes.add(code);
    if (left != null) {
      recent.add(left, -1);
      if (leftWindow != null) {
        leftWindow.add(left);
      }
    }
  }

  protected void compareWith(double[][] codes) {
    pastCodes = codes;
    past = Tally.of(codes, cells);
    boolean grows = !isPublished() && codes.length < WINDOWS_OF_HISTORY * window.intValue();
    leftWindow = grows ? new ArrayList<>() : null;
    if (!isPublished()) {
      Calibration.StandIn standIn =
          Calibration.StandIn.of(codes.length, window.intValue(), inflations);
      double[] draws = Calibration.draws(Calibration.ROUNDS, () -> {
        Tally drawn = picked(codes, rng.runs(codes.length, standIn.rows(), standIn.run()));
        return statistic(past, drawn.times(window.value() / standIn.rows()));
      });
      limit = Calibration.reachable(
          limitFrom(draws, Calibration.deviations(level)), draws, standIn.run());
    }
  }

  private double permutedLimit() {
    double[][] pool = Rows.join(pastCodes, windowCodes.latest(window.intValue()));
    Tally total = past.plus(1, recent);
    double[] draws = Calibration.draws(Calibration.ROUNDS, () -> {
      Tally drawn = picked(pool, rng.subset(pool.length, window.intValue()));
      return statistic(total.plus(-1, drawn), drawn);
    });
    // Resampling understates the noise of sparse cells, so there this test is no mere guard.
    return limitFrom(
        draws, cells > 0 ? Calibration.deviations(level) : Calibration.guardDeviations(level));
  }

  protected final Tally picked(double[][] codes, int[] picks) {
    return Tally.of(Rows.select(codes, picks), cells);
  }

  private double limitFrom(double[] draws, double z) {
    if (cells > 0) {
      return Calibration.upperLimit(draws, z, true);
    }
    // It is the square of a difference of means that has a gamma distribution.
    double[] squares = Arrays.stream(draws).map(draw -> draw * draw).toArray();
    return Math.sqrt(Math.max(0, Calibration.upperLimit(squares, z, true)));
  }
}
