package moadrift.stats.space;

import java.io.Serializable;
import java.util.Arrays;
import moadrift.core.Block;
import moadrift.stats.Rng;

/** Plain k-means on scaled rows. */
public final class KMeans implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int MOST_ROUNDS = 50;

  private final double[][] centres;

  public KMeans(double[][] rows, int clusters, int seed) {
    int[] unlabelled = new int[rows.length];
    Arrays.fill(unlabelled, -1);
    Block found =
        new Clustering(Block.of(rows), new boolean[rows[0].length], unlabelled, 0, new Rng(seed))
        .fit(clusters, MOST_ROUNDS).centres();
    centres = new double[found.size()][];
    Arrays.setAll(centres, i -> Exact.onGrid(found.row(i)));
  }

  public double[][] centres() {
    return centres;
  }

  public int nearest(double[] row) {
    int nearest = 0;
    double least = Double.POSITIVE_INFINITY;
    for (int cluster = 0; cluster < centres.length; cluster++) {
      double distance = Exact.squaredDistance(row, centres[cluster]);
      if (distance < least) {
        least = distance;
        nearest = cluster;
      }
    }
    return nearest;
  }
}
