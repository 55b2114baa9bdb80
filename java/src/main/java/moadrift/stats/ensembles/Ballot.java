package moadrift.stats.ensembles;

/** A weighted vote among a few members. */
public final class Ballot {
  private Ballot() {}

  public static double support(double[] labels, double[] weights, double label) {
    double sum = 0;
    for (int member = 0; member < labels.length; member++) {
      sum += labels[member] == label ? weights[member] : 0;
    }
    return sum;
  }

  /** A tie goes to the earliest member's label, so no order of the classes matters. */
  public static double winner(double[] labels, double[] weights) {
    double winner = labels[0];
    double most = support(labels, weights, winner);
    for (double label : labels) {
      if (label != winner && support(labels, weights, label) > most) {
        winner = label;
        most = support(labels, weights, label);
      }
    }
    return winner;
  }
}
