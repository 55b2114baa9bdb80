package moa.classifiers.core.driftdetection;

import java.util.Arrays;
import moadrift.core.Alarm;
import moadrift.core.Block;
import moadrift.core.Needs;
import moadrift.core.Setting;
import moadrift.plugin.ParamOption;
import moadrift.stats.series.BetaChange;

/** The beta-distribution change point test of SAND (Haque, Khan and Baron, AAAI 2016). */
public class BDCP extends AbstractRowChangeDetector {
  private static final long serialVersionUID = 1L;

  public ParamOption preset = presetOption();
  public ParamOption window = windowOption(preset);
  public ParamOption alpha = alphaOption();
  public ParamOption stride = strideOption(preset);
  public ParamOption guard = guardOption(preset);
  public ParamOption floor = floorOption(preset);

  private BetaChange test;

  static ParamOption windowOption(ParamOption preset) {
    return ParamOption.whole("window", 'w', 1000, 200, 100_000,
        "The most rows kept; the older half goes when it is full.")
        .reconstructed(preset, 10_000);
  }

  static ParamOption alphaOption() {
    return ParamOption.real("alpha", 'a', 0.001, 1e-15, 0.5,
        "The likelihood ratio must reach 1 / alpha.");
  }

  static ParamOption strideOption(ParamOption preset) {
    return ParamOption.whole("stride", 's', 20, 1, 100, "Rows between tests.").paper(preset, 1);
  }

  static ParamOption guardOption(ParamOption preset) {
    return ParamOption.real("guard", 'g', 5.5, 0, 100,
        "Standard errors by which the mean confidence must also fall.").paper(preset, 0);
  }

  static ParamOption floorOption(ParamOption preset) {
    return ParamOption.real("floor", 'f', 0, 0, 1,
        "A mean confidence below this is a change by itself.").paper(preset, 0.3);
  }

  @Override
  public String getPurposeString() {
    return "Alarms when the model's confidence falls: SAND's change test, for any model.";
  }

  @Override
  public Needs needs() {
    return Needs.MODEL;
  }

  @Override
  public boolean readsConfidence() {
    return true;
  }

  @Override
  public void start(Setting setting) {
    test = new BetaChange(window.intValue(),
        new BetaChange.Rules(alpha.value(), stride.intValue(), guard.value(), floor.value(), 1));
  }

  /** A model is too sure of its own training rows for them to be a reference. */
  @Override
  public void learn(Block reference) {
    test.drop(test.size());
  }

  @Override
  public Alarm scan(Block block) {
    for (int done = 0; done < block.size();) {
      if (test.room() == 0) {
        test.drop(test.size() / 2);
      }
      int end = Math.min(block.size(), done + test.room());
      Alarm alarm = test.add(Arrays.copyOfRange(block.confidences(), done, end));
      if (alarm != null) {
        test.drop(test.outdated());
        return alarm.after(done);
      }
      done = end;
    }
    return null;
  }

  @Override
  public double closeness() {
    return test.closeness();
  }

  @Override
  public double statistic() {
    return test.statistic();
  }
}
