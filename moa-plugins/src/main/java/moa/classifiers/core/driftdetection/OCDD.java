package moa.classifiers.core.driftdetection;

import moadrift.core.Limits;
import moadrift.core.Setting;
import moadrift.core.Verdict;
import moadrift.plugin.ParamOption;
import moadrift.stats.space.OneClassSvm;
import moadrift.stats.tallies.Tally;

/** The one-class drift detector (Gözüaçık and Can, Artificial Intelligence Review 2021). */
public class OCDD extends AbstractTallyTest {
  private static final long serialVersionUID = 1L;

  public ParamOption nu = ParamOption.real("nu", 'n', 0.2, 0.001, 0.999,
      "The share of the reference that lies outside.").paper(preset, 0.1);
  public ParamOption threshold =
      ruleOption("threshold", "the share of outliers above which it alarms", 1, 0.3);

  private OneClassSvm svm;

  public OCDD() {
    super(new Sizes(100, 100, 1));
  }

  @Override
  public String getPurposeString() {
    return "The share of rows that a one-class SVM of the reference takes for outliers.";
  }

  @Override
  protected boolean isPublished() {
    return threshold.value() > 0;
  }

  @Override
  public void start(Setting newSetting) {
    Limits.checkKept(referenceSize.intValue(), referenceSize.intValue());
    super.start(newSetting);
  }

  @Override
  protected int fitCodes(double[][] rows) {
    svm = new OneClassSvm(rows, nu.value(), 1.0 / rows[0].length);
    return 0;
  }

  @Override
  protected double[][] encode(double[][] rows) {
    return svm.outliers(rows);
  }

  @Override
  protected Verdict published(Tally latest) {
    return new Verdict(latest.mean(0), threshold.value());
  }
}
