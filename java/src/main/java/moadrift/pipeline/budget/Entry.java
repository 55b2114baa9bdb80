package moadrift.pipeline.budget;

import java.io.Serializable;

/**
 * A row whose label may come, with all that was known when it was predicted. The challenger is
 * judged on that alone, so it gains nothing from labels that were still on their way.
 */
final class Entry implements Serializable {
  private static final long serialVersionUID = 1L;

  final long row;
  final double[] features;
  /** Each refitted model's estimate; null until something needs it. */
  final double[][] refitted = new double[Challenger.REFITS][];
  double prediction;
  double[] estimate;
  double[] weights;
  Residuals residuals;
  /** How many rows its label stands for. */
  double standsFor = 1;
  boolean doubtful;
  boolean closed;

  Entry(long row, double[] features) {
    this.row = row;
    this.features = features;
  }
}
