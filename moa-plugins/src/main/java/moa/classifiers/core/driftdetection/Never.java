package moa.classifiers.core.driftdetection;

import moadrift.core.Alarm;
import moadrift.core.Block;
import moadrift.core.Needs;
import moadrift.core.Setting;

/** Baseline1 of Werner et al. (2023). */
public class Never extends AbstractRowChangeDetector {
  private static final long serialVersionUID = 1L;

  @Override
  public String getPurposeString() {
    return "Baseline: keeps the first model for ever.";
  }

  @Override
  public Needs needs() {
    return Needs.NOTHING;
  }

  @Override
  public void start(Setting setting) {}

  @Override
  public Alarm scan(Block block) {
    return null;
  }
}
