package moa.classifiers.core.driftdetection;

import java.util.Arrays;
import moadrift.core.Alarm;
import moadrift.core.Block;
import moadrift.core.Needs;
import moadrift.core.Setting;
import moadrift.plugin.ParamOption;
import moadrift.stats.series.Running;
import moadrift.stats.space.Exact;

/**
 * Margin density drift detection (Sethi and Kantardzic, Expert Systems with Applications 2017).
 */
public class MD3 extends AbstractRowChangeDetector {
  private static final long serialVersionUID = 1L;
  private static final int FOLDS = 10;

  public ParamOption preset = presetOption();
  public ParamOption window = ParamOption.whole("window", 'w', 500, 2 * FOLDS, 1_000_000,
      "Rows in the reference, and the memory of the share.");
  public ParamOption margin = ParamOption.real("margin", 'm', 0.5, 0, 1,
      "A row is in the margin if its class leads the rest by at most this.");
  public ParamOption sensitivity = ParamOption.real("sensitivity", 's', 2.5, 0.01, 100,
      "Deviations among the reference's folds by which the share must move.").paper(preset, 2);

  private double[] reference;
  private int gathered;
  private double usual;
  private double density;
  private double limit;

  @Override
  public String getPurposeString() {
    return "Alarms when the share of rows that the model is unsure of rises or falls.";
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
    reference = new double[window.intValue()];
    gathered = 0;
  }

  /** A model is too sure of its own training rows, so the next rows are the reference. */
  @Override
  public void learn(Block training) {
    gathered = 0;
  }

  @Override
  public Alarm scan(Block block) {
    double highest = (1 + margin.value()) / 2;
    double weight = 1.0 / reference.length;
    for (int row = 0; row < block.size(); row++) {
      double inside = block.confidences()[row] <= highest ? 1 : 0;
      if (gathered < reference.length) {
        reference[gathered++] = inside;
        if (gathered == reference.length) {
          takeReference();
        }
        continue;
      }
      density += weight * (inside - density);
      if (Math.abs(density - usual) > limit) {
        gathered = 0;
        return new Alarm(row, Math.abs(density - usual), limit);
      }
    }
    return null;
  }

  /** A row moves the share by at most 1 / window. */
  @Override
  public int rowsToNextTest() {
    return gathered < reference.length ? reference.length - gathered
        : Math.max(1, (int) ((limit - statistic()) * reference.length));
  }

  @Override
  public double closeness() {
    return limit > 0 ? statistic() / limit : Double.NaN;
  }

  @Override
  public double statistic() {
    return gathered < reference.length ? Double.NaN : Math.abs(density - usual);
  }

  private void takeReference() {
    int size = reference.length;
    Running folds = new Running();
    for (int fold = 0; fold < FOLDS; fold++) {
      folds.add(Arrays.stream(reference, fold * size / FOLDS, (fold + 1) * size / FOLDS)
          .average().orElseThrow());
    }
    // Ten folds can agree by chance, but never vary less than independent rows do.
    double share = (Exact.sum(reference) + 1) / (size + 2);
    double deviation = Math.max(folds.deviation(), Math.sqrt(share * (1 - share) * FOLDS / size));
    usual = Exact.sum(reference) / size;
    density = usual;
    limit = sensitivity.value() * deviation;
  }
}
