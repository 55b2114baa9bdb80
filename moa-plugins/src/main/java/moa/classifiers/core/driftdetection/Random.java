package moa.classifiers.core.driftdetection;

import moadrift.core.Alarm;
import moadrift.core.Block;
import moadrift.core.Needs;
import moadrift.core.Setting;
import moadrift.plugin.ParamOption;
import moadrift.stats.Rng;

/** The control for a detector's timing: as many alarms, at rows chosen by chance. */
public class Random extends AbstractRowChangeDetector {
  private static final long serialVersionUID = 1L;

  public ParamOption every = ParamOption.whole("every", 'e', 500, 2, 1_000_000_000,
      "The mean number of rows between alarms: each row alarms with probability 1 / every.");

  private Rng rng;
  private long quiet;

  @Override
  public String getPurposeString() {
    return "Baseline: alarms by chance, whatever the data does.";
  }

  @Override
  public Needs needs() {
    return Needs.NOTHING;
  }

  @Override
  public void start(Setting setting) {
    rng = new Rng(setting.seed());
    drawQuietRows();
  }

  @Override
  public Alarm scan(Block block) {
    if (block.size() <= quiet) {
      quiet -= block.size();
      return null;
    }
    Alarm alarm = new Alarm(quiet, every.value(), every.value());
    drawQuietRows();
    return alarm;
  }

  private void drawQuietRows() {
    quiet = (long) (rng.exponential() / -Math.log1p(-1 / every.value()));
  }
}
