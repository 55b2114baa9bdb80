package moa.classifiers.core.driftdetection;

import moadrift.core.Alarm;
import moadrift.core.Block;
import moadrift.core.Needs;
import moadrift.core.Setting;
import moadrift.plugin.ParamOption;

/** What can be had from a share of the labels with no detection at all. This is its timer. */
public class Sampled extends AbstractRowChangeDetector {
  private static final long serialVersionUID = 1L;
  private static final int REFITS_PER_TRAINING_SET = 10;
  private static final int WITHOUT_TRAINING_ROWS = 50;

  public ParamOption every = ParamOption.whole("every", 'e', 0, 0, 1_000_000_000,
      "Rows between refits; 0 means a tenth of the training rows, or 50 without any.");

  private final Periodic timer = new Periodic();

  @Override
  public String getPurposeString() {
    return "Baseline: labels every tenth row, and refits often on the latest labelled ones.";
  }

  @Override
  public Needs needs() {
    return Needs.NOTHING;
  }

  @Override
  public String handling() {
    return "sample";
  }

  @Override
  public void start(Setting setting) {
    restart(WITHOUT_TRAINING_ROWS);
  }

  @Override
  public void learn(Block reference) {
    restart(Math.max(1, reference.size() / REFITS_PER_TRAINING_SET));
  }

  private void restart(int usualPeriod) {
    timer.every.setValueViaCLIString("" + (every.intValue() > 0 ? every.intValue() : usualPeriod));
    timer.start(null);
  }

  @Override
  public Alarm scan(Block block) {
    return timer.scan(block);
  }
}
