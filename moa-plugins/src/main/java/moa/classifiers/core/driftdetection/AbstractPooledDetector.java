package moa.classifiers.core.driftdetection;

import moadrift.core.Limits;
import moadrift.core.Setting;
import moadrift.stats.Calibration;
import moadrift.stats.space.Scaler;
import moadrift.stats.windows.Comparison;
import moadrift.stats.windows.PermutationThreshold;
import moadrift.stats.windows.PooledStatistic;

/**
 * A window test that pools both samples in a graph of neighbours, and permutes them. It inherits
 * its scaling and calibration, and writes {@link #fitStatistic}.
 */
public abstract class AbstractPooledDetector extends AbstractWindowDetector {
  private static final long serialVersionUID = 1L;

  protected AbstractPooledDetector(int referenceRows) {
    super(referenceRows, 100, 100);
  }

  /** Takes the scaled rows to fit on, and those to pool with each window. */
  protected abstract PooledStatistic fitStatistic(
      Scaler scaler, double[][] fitting, double[][] past);

  @Override
  public void start(Setting newSetting) {
    int pool = referenceSize.intValue() + window.intValue();
    Limits.checkKept(pool, pool);
    super.start(newSetting);
  }

  @Override
  protected final Comparison<?> calibrated(double[][] reference) {
    Halves halves = Halves.of(reference);
    Scaler scaler = new Scaler(halves.fitting(), setting.nominal());
    double[][] scaled = scaler.apply(halves.fitting(), true);
    return new Comparison<>(fitStatistic(scaler, scaled, scaler.apply(halves.held())),
        new PermutationThreshold(Calibration.zQuantile(level(window.value(), 1)), rng));
  }

  /** Fits the statistic on the very rows that it pools, as the papers do. */
  protected final PooledStatistic inSample(double[][] reference) {
    Scaler scaler = new Scaler(reference, setting.nominal());
    double[][] scaled = scaler.apply(reference, true);
    return fitStatistic(scaler, scaled, scaled);
  }
}
