package moadrift.core;

import java.util.Arrays;
import java.util.List;

/**
 * Class probabilities of consecutive rows.
 *
 * @param classes the classes' codes, in rising order
 * @param rows for each row, one probability for each of those classes
 */
public record Probabilities(double[] classes, double[][] rows) {
  /** Stands for rows whose model cannot tell. */
  public static Probabilities unknown(int rows) {
    return new Probabilities(new double[0], new double[rows][0]);
  }

  /** Lays the parts end to end. A class that a part lacks gets 0, and unknown rows get NaN. */
  public static Probabilities join(List<Probabilities> parts) {
    double[] classes = parts.stream().flatMapToDouble(part -> Arrays.stream(part.classes))
        .distinct().sorted().toArray();
    return new Probabilities(classes, parts.stream()
        .flatMap(part -> Arrays.stream(part.rows).map(row -> part.widened(row, classes)))
        .toArray(double[][]::new));
  }

  public Probabilities slice(int from, int to) {
    return new Probabilities(classes, Arrays.copyOfRange(rows, from, to));
  }

  private double[] widened(double[] row, double[] allClasses) {
    double[] wide = new double[allClasses.length];
    Arrays.fill(wide, classes.length == 0 ? Double.NaN : 0);
    for (int i = 0; i < classes.length; i++) {
      wide[Arrays.binarySearch(allClasses, classes[i])] = row[i];
    }
    return wide;
  }
}
