package moa.classifiers.core.driftdetection;

import moadrift.core.*;
import moadrift.plugin.ParamOption;
import moadrift.stats.series.Running;

public class FarOut extends AbstractRowChangeDetector {
  public ParamOption limit = ParamOption.real("limit", 'l', 6, 0, 100, "Deviations from the mean.");

  private Running[] reference;

  @Override
  public String getPurposeString() {
    return "Alarms at a value that lies far from the reference's mean.";
  }

  @Override
  public Needs needs() {
    return Needs.FEATURES;
  }

  @Override
  public void start(Setting setting) {
    reference = new Running[setting.width()];
    java.util.Arrays.setAll(reference, feature -> new Running());
  }

  @Override
  public void learn(Block training) {
    scan(training.tail(500));
  }

  @Override
  public Alarm scan(Block block) {
    for (int row = 0; row < block.size(); row++) {
      double farthest = 0;
      for (int feature = 0; feature < reference.length; feature++) {
        Running usual = reference[feature];
        double value = block.value(row, feature);
        if (usual.count() < 500) {
          usual.add(value);
        } else {
          farthest = Math.max(farthest, Math.abs(value - usual.mean()) / usual.deviation());
        }
      }
      if (farthest > limit.value()) {
        java.util.Arrays.setAll(reference, feature -> new Running());
        return new Alarm(row, farthest, limit.value());
      }
    }
    return null;
  }
}
