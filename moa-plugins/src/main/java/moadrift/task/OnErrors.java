package moadrift.task;

import moa.classifiers.core.driftdetection.AbstractRowChangeDetector;
import moa.classifiers.core.driftdetection.ChangeDetector;
import moa.classifiers.core.driftdetection.RowChangeDetector;
import moadrift.core.Alarm;
import moadrift.core.Block;
import moadrift.core.Needs;
import moadrift.core.Setting;

/**
 * A supervised detector: any of MOA's, given 1 for each wrong prediction and 0 for a right one.
 *
 * <p>It starts anew with each model, and is not shown the errors on a model's own training rows.
 */
public final class OnErrors extends AbstractRowChangeDetector {
  private static final long serialVersionUID = 1L;

  private final ChangeDetector prototype;
  private ChangeDetector running;

  public OnErrors(ChangeDetector prototype) {
    this.prototype = prototype;
  }

  /** The detector itself if it watches rows, and otherwise the same on the model's errors. */
  public static RowChangeDetector unlessOurs(Object detector) {
    return detector instanceof RowChangeDetector ours
        ? ours : new OnErrors((ChangeDetector) detector);
  }

  @Override
  public Needs needs() {
    return Needs.LABELS;
  }

  @Override
  public void start(Setting setting) {
    learn(null);
  }

  /** Some of MOA's read their options only when they are reset. */
  @Override
  public void learn(Block reference) {
    running = prototype.copy();
    running.prepareForUse();
    running.resetLearning();
  }

  @Override
  public Alarm scan(Block block) {
    for (int row = 0; row < block.size(); row++) {
      if (!Double.isNaN(block.labels()[row])) {
        running.input(block.labels()[row] == block.predictions()[row] ? 0 : 1);
        if (running.getChange()) {
          return new Alarm(row, Double.NaN, Double.NaN);
        }
      }
    }
    return null;
  }

  @Override
  public void getDescription(StringBuilder out, int indent) {
    out.append(prototype.getCLICreationString(ChangeDetector.class).trim());
  }
}
