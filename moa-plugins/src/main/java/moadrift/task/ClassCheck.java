package moadrift.task;

import java.util.HashSet;
import java.util.Set;
import moadrift.core.InputException;

/** Refuses a class column that is really a quantity or an identifier. */
final class ClassCheck {
  static final int MAX_CLASSES = 1000;

  /** More classes than this must each occur twice on average in the training rows. */
  private static final int FEW_CLASSES = 50;

  private static final String ADVICE =
      "moadrift evaluates classifiers: choose another class column or put the values in bins";

  private final Evaluation.Origin origin;
  private final int trainRows;
  private final Set<Double> classes = new HashSet<>();
  private long rows;

  ClassCheck(Evaluation.Origin origin, int trainRows) {
    this.origin = origin;
    this.trainRows = trainRows;
  }

  void check(double[] labels) {
    for (int i = 0; i < labels.length; i++) {
      if (!Double.isNaN(labels[i]) && classes.add(labels[i])) {
        checkNew(labels[i], i);
      }
      rows++;
    }
  }

  private void checkNew(double label, int row) {
    if (label % 1 != 0) {
      throw new InputException("%s: expected a class, found the continuous value %s. %s",
          origin.whereIsLabel().apply(row), label, ADVICE);
    }
    boolean mostlyDistinct = origin.numericClass() && rows < trainRows
        && classes.size() > Math.max(FEW_CLASSES, trainRows / 2);
    if (mostlyDistinct || classes.size() > MAX_CLASSES) {
      throw new InputException(
          "%s: expected a class, found %d distinct values in %d rows, as in a continuous"
              + " column (the limit is %d classes). %s",
          origin.whereIsLabel().apply(row), classes.size(), rows + 1, MAX_CLASSES, ADVICE);
    }
  }
}
