package moadrift.core;

/** What a detector must be shown. */
public enum Needs {
  /** A baseline: it follows a schedule of its own, which no cool-down delays. */
  NOTHING,
  FEATURES,
  /** Features with the model's predictions. */
  MODEL,
  /** Features, predictions and true labels, each of which is requested and counted. */
  LABELS;

  public boolean predictions() {
    return this == MODEL || this == LABELS;
  }
}
