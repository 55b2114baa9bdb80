package moa.classifiers.core.driftdetection;

import java.util.Arrays;
import moadrift.core.Setting;
import moadrift.core.Verdict;
import moadrift.plugin.ParamOption;
import moadrift.stats.Calibration;
import moadrift.stats.LatestRows;
import moadrift.stats.space.Logistic;
import moadrift.stats.space.Scaler;

/** The discriminative drift detector (Gözüaçık, Büyükçakır, Bonab and Can, CIKM 2019). */
public class D3 extends AbstractWindowTest {
  private static final long serialVersionUID = 1L;

  /** However long the rows' memory, samples that can be told apart this well differ. */
  private static final double HIGHEST_LIMIT = 0.98;

  public ParamOption dependence = dependenceOption(preset);
  public ParamOption threshold =
      ruleOption("threshold", "the AUC of both folds together above which it alarms", 1, 0.7);

  private double deviations;
  private Scaler scaler;
  private LatestRows scaled;
  private int age;
  private double limit;

  public D3() {
    super(new Sizes(300, 200, 100), new Sizes(100, 10, 10));
  }

  @Override
  public String getPurposeString() {
    return "How well a logistic regression tells the latest rows from those just before them.";
  }

  @Override
  protected boolean isPublished() {
    return threshold.value() > 0;
  }

  @Override
  public void start(Setting newSetting) {
    super.start(newSetting);
    deviations = Calibration.deviations(level(window.value(), 2));
  }

  /** Each fold's AUC is a Mann-Whitney statistic, as its model has not seen its rows. */
  @Override
  protected void takeReference(double[][] reference) {
    scaler = new Scaler(reference, setting.nominal());
    age = 0;
    double old = referenceSize.intValue() / 2;
    double recent = window.intValue() / 2;
    double variance = Arrays.stream(inflations(dependence, reference)).average().orElseThrow()
        * (old + recent + 1) / (12 * old * recent);
    limit = Math.min(HIGHEST_LIMIT, 0.5 + deviations * Math.sqrt(variance));
  }

  @Override
  protected Verdict judge(double[][] newRows) {
    int old = referenceSize.intValue();
    int size = old + window.intValue();
    if (age >= size) {
      takeReference(Arrays.copyOf(latest(size), old));
    }
    if (age == 0) {
      scaled = new LatestRows(size);
    }
    for (double[] row : age == 0 ? latest(size) : newRows) {
      scaled.add(scaler.apply(row));
    }
    age += stride.intValue();
    Logistic.Aucs aucs = Logistic.crossValidatedAucs(
        Arrays.copyOf(scaled.latest(size), old), scaled.latest(size - old), rng);
    return isPublished() ? new Verdict(aucs.pooled(), threshold.value())
        : new Verdict(Math.max(aucs.first(), aucs.second()), limit);
  }
}
