package moa.classifiers.core.driftdetection;

import moadrift.core.Alarm;
import moadrift.core.Block;
import moadrift.core.Needs;
import moadrift.core.Setting;

/** Gives a window test each row's confidence as its only feature. */
public abstract class AbstractConfidenceDetector extends AbstractWindowDetector {
  private static final long serialVersionUID = 1L;

  protected AbstractConfidenceDetector(int referenceRows, int windowRows, int strideRows) {
    super(referenceRows, windowRows, strideRows);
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
  public void start(Setting given) {
    super.start(new Setting(new boolean[1], null, null, given.seed()));
  }

  /** A model is too sure of its own training rows, so the next rows are the reference. */
  @Override
  public void learn(Block training) {
    restart();
  }

  @Override
  public Alarm scan(Block block) {
    return super.scan(Block.of(block.confidences(), 1));
  }
}
