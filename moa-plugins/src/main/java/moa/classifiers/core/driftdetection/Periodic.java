package moa.classifiers.core.driftdetection;

import moadrift.core.Alarm;
import moadrift.core.Block;
import moadrift.core.Needs;
import moadrift.core.Setting;
import moadrift.plugin.ParamOption;

/** Baseline2 of Werner et al. (2023). */
public class Periodic extends AbstractRowChangeDetector {
  private static final long serialVersionUID = 1L;
  private static final int WITHOUT_TRAINING_ROWS = 500;

  public ParamOption every = ParamOption.whole("every", 'e', 0, 0, 1_000_000_000,
      "Rows between refits; 0 means as many as the training rows, or 500 without any.");

  private int period;
  private int elapsed;

  @Override
  public String getPurposeString() {
    return "Baseline: refits on a timer, whatever the data does.";
  }

  @Override
  public Needs needs() {
    return Needs.NOTHING;
  }

  @Override
  public void start(Setting setting) {
    period = every.intValue() > 0 ? every.intValue() : WITHOUT_TRAINING_ROWS;
    elapsed = 0;
  }

  @Override
  public void learn(Block reference) {
    period = every.intValue() > 0 ? every.intValue() : reference.size();
  }

  @Override
  public Alarm scan(Block block) {
    int remaining = period - elapsed;
    if (block.size() < remaining) {
      elapsed += block.size();
      return null;
    }
    elapsed = 0;
    return new Alarm(remaining - 1, period, period);
  }
}
