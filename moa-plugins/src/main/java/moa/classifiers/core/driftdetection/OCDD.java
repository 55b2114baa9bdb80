package moa.classifiers.core.driftdetection;

import java.util.List;
import moadrift.core.Limits;
import moadrift.core.Setting;
import moadrift.plugin.ParamOption;
import moadrift.stats.space.OneClassSvm;
import moadrift.stats.windows.AdditiveStatistic;
import moadrift.stats.windows.Comparison;
import moadrift.stats.windows.FixedThreshold;
import moadrift.stats.windows.MeanScore;
import moadrift.stats.windows.SlidingSummary;
import moadrift.stats.windows.Summary;

/** The one-class drift detector (Gözüaçık and Can, Artificial Intelligence Review 2021). */
public class OCDD extends AbstractAdditiveDetector {
  private static final long serialVersionUID = 1L;

  public ParamOption nu = ParamOption.real("nu", 'n', 0.2, 0.001, 0.999,
      "The share of the reference that lies outside.").reconstructed(preset, 0.1);
  public ParamOption threshold = ruleOption("threshold", 1,
      "the share of outliers above which it alarms").paper(preset, 0.3);

  public OCDD() {
    referenceSize.paper(preset, 100);
    window.paper(preset, 100);
    stride.paper(preset, 1);
  }

  @Override
  public String getPurposeString() {
    return "Watches the share of rows that a one-class SVM of the reference takes for outliers.";
  }

  @Override
  protected List<ParamOption> ruleOptions() {
    return List.of(threshold);
  }

  @Override
  public void start(Setting newSetting) {
    Limits.checkKept(referenceSize.intValue(), referenceSize.intValue());
    super.start(newSetting);
  }

  @Override
  protected AdditiveStatistic fitStatistic(double[][] rows) {
    return new OutlierShift(rows, nu.value());
  }

  @Override
  protected Comparison<?> published(double[][] reference) {
    SlidingSummary share = inSample(reference, rows -> new OutlierShare(rows, nu.value()));
    return new Comparison<>(share, new FixedThreshold(threshold.value()));
  }

  /** How far the window's share of outliers is from that of the past rows. */
  private static class OutlierShift extends MeanScore {
    private static final long serialVersionUID = 1L;

    private final OneClassSvm svm;

    OutlierShift(double[][] rows, double nu) {
      svm = new OneClassSvm(rows, nu, 1.0 / rows[0].length);
    }

    @Override
    protected double[][] encode(double[][] rows) {
      return svm.outliers(rows);
    }
  }

  /** The paper's statistic: the window's share of outliers itself. */
  private static final class OutlierShare extends OutlierShift {
    private static final long serialVersionUID = 1L;

    OutlierShare(double[][] rows, double nu) {
      super(rows, nu);
    }

    @Override
    protected double distance(Summary past, Summary recent, int column) {
      return recent.mean();
    }
  }
}
