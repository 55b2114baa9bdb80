package moa.classifiers.core.driftdetection;

import java.util.function.Function;
import moadrift.core.Limits;
import moadrift.core.Setting;
import moadrift.stats.space.Scaler;
import moadrift.stats.windows.AdditiveStatistic;
import moadrift.stats.windows.BootstrapThreshold;
import moadrift.stats.windows.Comparison;
import moadrift.stats.windows.SlidingSummary;

/**
 * A window test whose statistic depends only on histograms, a mean score or moments. It inherits
 * its scaling and calibration, and writes {@link #fitStatistic}.
 */
public abstract class AbstractAdditiveDetector extends AbstractWindowDetector {
  private static final long serialVersionUID = 1L;

  /** The rows compared with double until they fill this many windows, so their noise is small. */
  static final int WINDOWS_OF_HISTORY = 10;

  protected AbstractAdditiveDetector() {
    super(500, 200, 50);
  }

  /** Fits the method on scaled rows. */
  protected abstract AdditiveStatistic fitStatistic(double[][] rows);

  @Override
  public void start(Setting newSetting) {
    if (!followsPaper()) {
      Limits.checkKept(2L * WINDOWS_OF_HISTORY * window.intValue(), newSetting.width());
    }
    super.start(newSetting);
  }

  @Override
  protected final Comparison<?> calibrated(double[][] reference) {
    int size = window.intValue();
    SlidingSummary statistic = heldOut(reference, this::fitStatistic, WINDOWS_OF_HISTORY * size);
    return new Comparison<>(statistic, new BootstrapThreshold(statistic, level(size, 1), rng));
  }

  /** Fits a statistic on half of the reference, and compares with the other half. */
  protected final SlidingSummary heldOut(
      double[][] reference, Function<double[][], AdditiveStatistic> fit, int history) {
    Halves halves = Halves.of(reference);
    Scaler scaler = new Scaler(halves.fitting(), setting.nominal());
    AdditiveStatistic measure = fit.apply(scaler.apply(halves.fitting(), true));
    return new SlidingSummary(
        scaler, measure, scaler.apply(halves.held()), window.intValue(), history);
  }

  /** Fits a statistic on the very rows that it compares with, as the papers do. */
  protected final SlidingSummary inSample(
      double[][] reference, Function<double[][], AdditiveStatistic> fit) {
    Scaler scaler = new Scaler(reference, setting.nominal());
    AdditiveStatistic measure = fit.apply(scaler.apply(reference, true));
    return new SlidingSummary(scaler, measure, scaler.apply(reference, true), window.intValue(), 0);
  }
}
