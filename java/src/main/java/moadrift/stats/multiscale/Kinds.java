package moadrift.stats.multiscale;

/** The kinds of score. A row's scores stand in this order. */
final class Kinds {
  static final int LEVEL = 0;
  static final int SPREAD = 1;
  static final int RESIDUAL = 2;
  static final int PRODUCT = 3;
  static final int CATEGORY = 4;
  static final int STEP = 5;
  static final int RANGE = 6;
  static final int UNSEEN = 7;
  static final int MISSING = 8;
  static final int REPEAT = 9;
  static final int KINDS = 10;

  /** The kinds before this one are also tested together, by their sum of squares. */
  static final int POOLED = STEP;

  /** From this kind on, a score counts events that are usually faults. */
  static final int FAULTS = UNSEEN;

  /** Scores are scaled so that a shift of one standard deviation moves a level score this far. */
  static final double UNIT = 0.4;

  private Kinds() {}
}
