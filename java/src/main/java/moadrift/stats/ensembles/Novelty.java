package moadrift.stats.ensembles;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import moadrift.core.Block;
import moadrift.stats.Rng;
import moadrift.stats.space.Clustering;
import moadrift.stats.space.Points;

/** SAND's test for a new class: outliers that are closer to each other than to any known class. */
public final class Novelty {
  /** How many points make a class. */
  public static final int QUORUM = 50;
  private static final int ROUNDS = 10;

  private Novelty() {}

  /** How many of the outliers every model sets apart; 0 unless each sets apart a quorum. */
  public static int count(Block outliers, List<ClusterModel> models, boolean[] nominal, Rng rng) {
    if (outliers.size() <= QUORUM) {
      return 0;
    }
    int[] unlabelled = new int[outliers.size()];
    Arrays.fill(unlabelled, -1);
    Clustering fit = new Clustering(outliers, nominal, unlabelled, 0, rng)
        .fit(outliers.size() / (QUORUM / 2), ROUNDS);
    int[] kept = IntStream.range(0, fit.centres().size())
        .filter(cluster -> fit.memberDistances(cluster).length > 2).toArray();
    Block centres = fit.centres().select(kept);
    int[] sizes = Arrays.stream(kept).map(cluster -> fit.memberDistances(cluster).length).toArray();
    int[] apartByModel = new int[models.size()];
    int apartForAll = 0;
    for (int h = 0; h < kept.length; h++) {
      double[] distances = distances(centres, centres, h, nominal);
      distances[h] = Arrays.stream(fit.memberDistances(kept[h])).average().orElseThrow();
      double cohesion = meanToNearest(distances, sizes, h, cluster -> true);
      boolean forAll = true;
      for (int j = 0; j < apartByModel.length; j++) {
        boolean apart = separation(models.get(j), centres, h, nominal) > cohesion;
        apartByModel[j] += apart ? sizes[h] : 0;
        forAll &= apart;
      }
      apartForAll += forAll ? sizes[h] : 0;
    }
    return Arrays.stream(apartByModel).allMatch(points -> points > QUORUM) ? apartForAll : 0;
  }

  private static double separation(ClusterModel model, Block centres, int h, boolean[] nominal) {
    double[] distances = distances(model.centres, centres, h, nominal);
    return Arrays.stream(model.majorities).distinct()
        .map(label -> meanToNearest(distances, model.sizes, -1, i -> model.majorities[i] == label))
        .min().orElseThrow();
  }

  private static double[] distances(Block points, Block others, int row, boolean[] nominal) {
    double[] squares = new double[points.size()];
    new Points(points, nominal).squaredDistances(others, row, squares);
    return Arrays.stream(squares).map(Math::sqrt).toArray();
  }

  /** Weighted by size, over the nearest clusters until they hold a quorum; {@code first} leads. */
  private static double meanToNearest(double[] distances, int[] sizes, int first, IntPredicate of) {
    double sum = 0;
    int points = 0;
    for (int cluster : IntStream.range(0, sizes.length).filter(of).boxed()
        .sorted(Comparator.comparing(i -> i == first ? -1 : distances[i])).toList()) {
      if (points < QUORUM) {
        sum += sizes[cluster] * distances[cluster];
        points += sizes[cluster];
      }
    }
    return sum / points;
  }
}
