package moadrift.stats.ensembles;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import moadrift.core.Block;
import moadrift.core.Model;
import moadrift.stats.space.MinMax;
import moadrift.stats.space.Points;

/**
 * DCS-LA: a row's pseudo-label is the vote of the members that are most often right on its
 * neighbours in a validation set.
 *
 * <p>Two exact shortcuts: a row on which all members agree needs no neighbours, and whether a
 * member is right on a validation row is worked out on demand and kept until the member learns.
 */
public final class LocalAccuracy implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final byte UNKNOWN = -1;

  private final Block validation;
  private final MinMax scaler;
  private final Points points;
  private final int neighbours;
  private final byte[][] right;

  public LocalAccuracy(Block validation, boolean[] nominal, int neighbours, int members) {
    this.validation = validation;
    this.scaler = new MinMax(validation, nominal);
    this.points = new Points(scaler.apply(validation), nominal);
    this.neighbours = Math.min(neighbours, validation.size());
    right = new byte[members][validation.size()];
    IntStream.range(0, members).forEach(this::forget);
  }

  public void forget(int member) {
    Arrays.fill(right[member], UNKNOWN);
  }

  /** {@code votes} holds each member's predictions for the rows. */
  public double[] pseudoLabels(Block rows, double[][] votes, List<? extends Model> members) {
    double[] labels = votes[0].clone();
    int[] disputed = IntStream.range(0, rows.size())
        .filter(row -> Arrays.stream(votes).anyMatch(vote -> vote[row] != labels[row])).toArray();
    int[][] nearest = points.nearest(scaler.apply(rows.select(disputed)), neighbours);
    for (int member = 0; member < votes.length; member++) {
      assess(member, members.get(member), nearest);
    }
    double[] ballot = new double[votes.length];
    double[] weights = new double[votes.length];
    for (int i = 0; i < disputed.length; i++) {
      double most = 0;
      for (int member = 0; member < votes.length; member++) {
        ballot[member] = votes[member][disputed[i]];
        weights[member] = 0;
        for (int neighbour : nearest[i]) {
          weights[member] += right[member][neighbour];
        }
        most = Math.max(most, weights[member]);
      }
      for (int member = 0; member < votes.length; member++) {
        weights[member] = weights[member] == most ? 1 : 0;
      }
      labels[disputed[i]] = Ballot.winner(ballot, weights);
    }
    return labels;
  }

  private void assess(int member, Model model, int[][] nearest) {
    int[] unknown = Arrays.stream(nearest).flatMapToInt(Arrays::stream)
        .filter(row -> right[member][row] == UNKNOWN).distinct().toArray();
    double[] predictions =
        model.predict(validation.features().select(unknown), false).predictions();
    for (int i = 0; i < unknown.length; i++) {
      right[member][unknown[i]] =
          (byte) (predictions[i] == validation.labels()[unknown[i]] ? 1 : 0);
    }
  }
}
