package moadrift.task;

import java.util.HashSet;
import java.util.Set;
import moadrift.core.InputException;

/** Refuses labels that do not suit the model: quantities for a classifier, and the reverse. */
final class LabelCheck {
  static final int MAX_CLASSES = 1000;

  /** More classes than this must each occur twice on average in the training rows. */
  private static final int FEW_CLASSES = 50;

  private static final String ADVICE =
      "The model is a classifier: choose another class column, put the values in bins, or name a"
          + " regressor, such as sklearn:ensemble.RandomForestRegressor or MOA's trees.FIMTDD";

  private final Evaluation.Origin origin;
  private final int trainRows;
  private final boolean regresses;
  private final Set<Double> classes = new HashSet<>();
  private long rows;

  LabelCheck(Evaluation.Origin origin, int trainRows, boolean regresses) {
    if (regresses && !origin.numericClass()) {
      throw new InputException("%s: the model is a regressor, so expected numbers as labels, found"
          + " categories; name a classifier or choose another class column", origin.name());
    }
    this.regresses = regresses;
    this.origin = origin;
    this.trainRows = trainRows;
  }

  void check(double[] labels) {
    for (int i = 0; i < labels.length; i++) {
      if (regresses && Double.isInfinite(labels[i])) {
        throw new InputException("%s: expected a finite number, found %s",
            origin.whereIsLabel().apply(i), labels[i]);
      }
      if (!regresses && !Double.isNaN(labels[i]) && classes.add(labels[i])) {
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
