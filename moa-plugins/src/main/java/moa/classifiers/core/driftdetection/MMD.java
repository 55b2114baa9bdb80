package moa.classifiers.core.driftdetection;

import java.util.function.ToDoubleFunction;
import moadrift.core.Limits;
import moadrift.core.Setting;
import moadrift.core.Verdict;
import moadrift.plugin.ParamOption;
import moadrift.stats.Calibration;
import moadrift.stats.Rows;
import moadrift.stats.space.Scaler;
import moadrift.stats.space.SlidingMmd;

/** Online maximum mean discrepancy (Gretton et al., JMLR 2012; Cobb et al., AISTATS 2022). */
public class MMD extends AbstractWindowTest {
  private static final long serialVersionUID = 1L;
  private static final int PUBLISHED_INTERVAL = 5000;

  public ParamOption dependence = dependenceOption(preset);

  private double level;
  private Scaler scaler;
  private SlidingMmd mmd;
  private double limit;

  public MMD() {
    super(new Sizes(500, 100, 25), new Sizes(1000, 50, 1));
    interval.paper(preset, PUBLISHED_INTERVAL);
  }

  @Override
  public String getPurposeString() {
    return "The squared maximum mean discrepancy between reference and window, by a Gaussian "
        + "kernel.";
  }

  @Override
  public void start(Setting newSetting) {
    int pool = referenceSize.intValue() + window.intValue();
    Limits.checkKept(pool, pool);
    super.start(newSetting);
    // Its terms are pairs of rows, which leave the window twice as fast as rows do.
    level = level(window.value() / 2, 1);
  }

  @Override
  protected void takeReference(double[][] reference) {
    scaler = new Scaler(reference, setting.nominal());
    mmd = new SlidingMmd(scaler.apply(reference), window.intValue());
    limit = resampledLimit(
        mmd.reference(), inflations(dependence, reference), Calibration.deviations(level));
  }

  @Override
  protected Verdict judge(double[][] newRows) {
    mmd.slide(scaler.apply(newRows));
    double statistic = mmd.statistic();
    if (statistic > limit) {
      // The reference alone may not have shown a rare value yet.
      double[][] pool = Rows.join(mmd.reference(), scaler.apply(latest(window.intValue())));
      limit = Math.max(limit,
          resampledLimit(pool, new double[] {1}, Calibration.guardDeviations(level)));
    }
    return new Verdict(statistic, limit);
  }

  private double resampledLimit(double[][] pool, double[] inflations, double z) {
    Calibration.StandIn standIn =
        Calibration.StandIn.of(referenceSize.intValue(), window.intValue(), inflations);
    ToDoubleFunction<int[]> statistic = mmd.ofPicks(pool);
    double[] draws = Calibration.draws(Calibration.ROUNDS,
        () -> statistic.applyAsDouble(rng.runs(pool.length, standIn.rows(), standIn.run())));
    return Calibration.reachable(Calibration.upperLimit(draws, z, true), draws, standIn.run());
  }
}
