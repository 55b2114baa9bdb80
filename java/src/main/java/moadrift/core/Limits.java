package moadrift.core;

/** Bounds what a parameter can make us hold in memory. */
public final class Limits {
  private static final long MAX_KEPT_VALUES = 100_000_000;

  private Limits() {}

  public static void checkKept(long rows, int features) {
    if (rows * features > MAX_KEPT_VALUES) {
      throw new InputException(
          "a window, block or training set can hold at most %,d values, got %,d rows of %,d",
          MAX_KEPT_VALUES, rows, features);
    }
  }
}
