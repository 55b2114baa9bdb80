package moadrift.stats.space;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import moadrift.core.Block;
import moadrift.stats.Entropy;
import moadrift.stats.Rng;

/**
 * Impurity-aware k-means: a labelled point's distance to a cluster grows with the cluster's entropy
 * and its members of other classes. Without labels it is plain k-means.
 */
public final class Clustering {
  private final Block rows;
  private final Points points;
  private final boolean[] nominal;
  private final int[] classOf;
  private final int classes;
  private final Rng rng;
  private final double[] countLogCount;
  private final int[] clusterOf;
  private Block centres;
  private double[][] distances;
  private int[][] counts;
  private int[] labelled;

  /** {@code classOf} is from 0 to {@code classes}, or -1 for an unlabelled point. */
  public Clustering(Block rows, boolean[] nominal, int[] classOf, int classes, Rng rng) {
    this.rows = rows;
    this.points = new Points(rows, nominal);
    this.nominal = nominal;
    this.classOf = classOf;
    this.classes = classes;
    this.rng = rng;
    countLogCount = Entropy.table(rows.size());
    clusterOf = new int[rows.size()];
    Arrays.fill(clusterOf, -1);
  }

  /** {@code rounds} bounds both the moves of the centres and the sweeps between them. */
  public Clustering fit(int clusters, int rounds) {
    centres = rows.features().select(seeds(clusters));
    distances = new double[centres.size()][rows.size()];
    counts = new int[centres.size()][classes];
    labelled = new int[centres.size()];
    int[] order = IntStream.range(0, rows.size()).toArray();
    measure();
    for (int round = 0; round < rounds; round++) {
      int sweeps = 0;
      while (sweeps < rounds && sweep(order)) {
        sweeps++;
      }
      if (sweeps == 0) {
        break;
      }
      moveCentres();
      measure();
    }
    return this;
  }

  public Block centres() {
    return centres;
  }

  /** The distances of a cluster's members from its centre. */
  public double[] memberDistances(int cluster) {
    return IntStream.range(0, clusterOf.length).filter(i -> clusterOf[i] == cluster)
        .mapToDouble(i -> distances[cluster][i]).toArray();
  }

  public int[] classCounts(int cluster) {
    return counts[cluster];
  }

  /** Each class gets its share, at least one. The unlabelled, or else the rarest, get the rest. */
  private int[] seeds(int clusters) {
    int[] sizes = new int[classes + 1];
    Arrays.stream(classOf).forEach(label -> sizes[label + 1]++);
    List<Integer> seeds = new ArrayList<>();
    int[] quotas = new int[classes + 1];
    int wanted = Math.max(clusters, classes);
    int rest = wanted;
    int rarest = 0;
    for (int group = 1; group <= classes; group++) {
      quotas[group] = (int) Math.max(1, (long) wanted * sizes[group] / rows.size());
      rest -= quotas[group];
      rarest = sizes[0] == 0 && (rarest == 0 || sizes[group] < sizes[rarest]) ? group : rarest;
    }
    quotas[rarest] += Math.max(0, rest);
    for (int group = 0; group <= classes; group++) {
      addFarthestFirst(group - 1, Math.min(quotas[group], sizes[group]), seeds);
    }
    return seeds.stream().mapToInt(Integer::intValue).toArray();
  }

  private void addFarthestFirst(int label, int count, List<Integer> seeds) {
    int[] members = IntStream.range(0, classOf.length).filter(i -> classOf[i] == label).toArray();
    double[] gaps = new double[members.length];
    Arrays.fill(gaps, Double.POSITIVE_INFINITY);
    double[] squares = new double[rows.size()];
    int next = count > 0 ? rng.below(members.length) : 0;
    for (int seed = 0; seed < count; seed++) {
      seeds.add(members[next]);
      points.squaredDistances(rows, members[next], squares);
      next = 0;
      for (int i = 0; i < members.length; i++) {
        gaps[i] = Math.min(gaps[i], squares[members[i]]);
        next = gaps[i] > gaps[next] ? i : next;
      }
    }
  }

  private void measure() {
    for (int cluster = 0; cluster < distances.length; cluster++) {
      double[] lengths = distances[cluster];
      points.squaredDistances(centres, cluster, lengths);
      for (int i = 0; i < lengths.length; i++) {
        lengths[i] = Math.sqrt(lengths[i]);
      }
    }
  }

  /** Visits the points in random order; true if any moved. */
  private boolean sweep(int[] order) {
    rng.shuffle(order, order.length);
    boolean moved = false;
    for (int point : order) {
      int old = clusterOf[point];
      count(point, -1);
      int best = Math.max(0, old);
      double least = cost(point, best);
      for (int cluster = 0; cluster < distances.length; cluster++) {
        // A cost is never below the distance.
        if (distances[cluster][point] < least && cost(point, cluster) < least) {
          best = cluster;
          least = cost(point, cluster);
        }
      }
      clusterOf[point] = best;
      count(point, 1);
      moved |= best != old;
    }
    return moved;
  }

  private void count(int point, int change) {
    if (clusterOf[point] >= 0 && classOf[point] >= 0) {
      counts[clusterOf[point]][classOf[point]] += change;
      labelled[clusterOf[point]] += change;
    }
  }

  private double cost(int point, int cluster) {
    int own = classOf[point];
    int others = own < 0 ? 0 : labelled[cluster] - counts[cluster][own];
    if (others == 0) {
      return distances[cluster][point];
    }
    double sum = countLogCount[labelled[cluster] + 1];
    for (int label = 0; label < classes; label++) {
      sum -= countLogCount[counts[cluster][label] + (label == own ? 1 : 0)];
    }
    return distances[cluster][point] * (1 + sum / (labelled[cluster] + 1) * others);
  }

  private void moveCentres() {
    int width = rows.width();
    double[] sums = new double[centres.size() * width];
    int[] sizes = new int[centres.size()];
    for (int point = 0; point < rows.size(); point++) {
      sizes[clusterOf[point]]++;
      for (int feature = 0; feature < width; feature++) {
        sums[clusterOf[point] * width + feature] += rows.value(point, feature);
      }
    }
    for (int i = 0; i < sums.length; i++) {
      sums[i] = sizes[i / width] > 0 ? sums[i] / sizes[i / width] : centres.values()[i];
    }
    for (int feature = 0; feature < width; feature++) {
      if (nominal[feature]) {
        takeModes(feature, sums);
      }
    }
    centres = Block.of(sums, width);
  }

  /** A centre takes its members' commonest category (k-prototypes), at a tie the earliest. */
  private void takeModes(int feature, double[] moved) {
    record Member(int cluster, double category) {}

    Map<Member, Integer> counts = new LinkedHashMap<>();
    for (int point = 0; point < rows.size(); point++) {
      counts.merge(new Member(clusterOf[point], rows.value(point, feature) + 0.0), 1, Integer::sum);
    }
    int[] most = new int[centres.size()];
    counts.forEach((member, count) -> {
      if (count > most[member.cluster()]) {
        most[member.cluster()] = count;
        moved[member.cluster() * rows.width() + feature] = member.category();
      }
    });
  }
}
