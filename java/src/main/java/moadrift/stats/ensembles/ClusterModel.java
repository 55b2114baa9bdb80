package moadrift.stats.ensembles;

import java.io.Serializable;
import java.util.Arrays;
import java.util.stream.IntStream;
import moadrift.core.Block;
import moadrift.stats.Rng;
import moadrift.stats.features.Moments;
import moadrift.stats.space.Clustering;
import moadrift.stats.space.Points;

/** One of SAND's models: clusters kept as pseudopoints, each of which predicts its majority. */
public final class ClusterModel implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final double LEAST_RANGE = 1e-5;

  /**
   * What the nearest pseudopoint says of each row.
   *
   * @param association its radius less the distance; negative for an outlier
   */
  public record Opinions(double[] labels, double[] association, double[] purity) {}

  /** The range of a measure on the latest training rows, and how well it foretold correctness. */
  private record Scale(double low, double range, double correlation) implements Serializable {
    static Scale of(double[] values, double[] correct) {
      double low = Arrays.stream(values).min().orElseThrow();
      double high = Arrays.stream(values).max().orElseThrow();
      double range = Math.max(LEAST_RANGE, high - low);
      return new Scale(low, range, Moments.correlation(values, correct));
    }

    double scaled(double value) {
      return (value - low) / range;
    }
  }

  final double[] classes;
  final Block centres;
  final double[] majorities;
  final int[] sizes;
  private final double[] radii;
  private final double[] purities;
  private Scale association;
  private Scale purity;
  private boolean flawless;
  private double weight;

  /** Some rows must have a label. */
  public ClusterModel(Block rows, boolean[] nominal, int clusters, int rounds, Rng rng) {
    classes = rows.classes();
    Clustering fit = new Clustering(rows, nominal, rows.classIndices(classes), classes.length, rng)
        .fit(clusters, rounds);
    int[] kept = IntStream.range(0, fit.centres().size())
        .filter(cluster -> Arrays.stream(fit.classCounts(cluster)).sum() > 0).toArray();
    centres = fit.centres().select(kept);
    majorities = new double[kept.length];
    sizes = new int[kept.length];
    radii = new double[kept.length];
    purities = new double[kept.length];
    for (int i = 0; i < kept.length; i++) {
      int[] counts = fit.classCounts(kept[i]);
      int most = IntStream.range(0, counts.length)
          .reduce((first, second) -> counts[second] > counts[first] ? second : first).orElseThrow();
      double[] distances = fit.memberDistances(kept[i]);
      majorities[i] = classes[most];
      sizes[i] = distances.length;
      radii[i] = Arrays.stream(distances).max().orElseThrow();
      purities[i] = (double) counts[most] / Arrays.stream(counts).sum();
    }
  }

  public Opinions opinions(Points points) {
    int size = points.size();
    int[] nearest = new int[size];
    double[] least = new double[size];
    double[] squares = new double[size];
    points.squaredDistances(centres, 0, least);
    for (int cluster = 1; cluster < centres.size(); cluster++) {
      points.squaredDistances(centres, cluster, squares);
      for (int i = 0; i < size; i++) {
        if (squares[i] < least[i]) {
          least[i] = squares[i];
          nearest[i] = cluster;
        }
      }
    }
    Opinions opinions = new Opinions(new double[size], least, squares);
    for (int i = 0; i < size; i++) {
      opinions.labels[i] = majorities[nearest[i]];
      opinions.association[i] = radii[nearest[i]] - Math.sqrt(least[i]);
      opinions.purity[i] = purities[nearest[i]];
    }
    return opinions;
  }

  /** Records the scales of the published confidence, on rows that all have a label. */
  void calibrate(Points points, double[] labels) {
    Opinions opinions = opinions(points);
    double[] correct = correctness(opinions, labels);
    association = Scale.of(opinions.association, correct);
    purity = Scale.of(opinions.purity, correct);
    flawless = Arrays.stream(correct).allMatch(right -> right == 1);
  }

  /** Sets the published weight: the error of guessing by the class shares, less its own. */
  void weigh(Points points, double[] labels) {
    weight = Arrays.stream(correctness(opinions(points), labels)).sum() / labels.length - 1;
    for (double label : classes) {
      double share = (double) Arrays.stream(labels).filter(x -> x == label).count() / labels.length;
      weight += share * (1 - share) * (1 - share);
    }
  }

  double weight() {
    return weight;
  }

  /** The published confidence, before it is scaled across the models. */
  double score(double ofAssociation, double ofPurity) {
    double sum = association.correlation + purity.correlation;
    return (association.correlation * association.scaled(ofAssociation)
        + purity.correlation * purity.scaled(ofPurity)) / (sum == 0 ? LEAST_RANGE : sum);
  }

  boolean isCertain(double ofAssociation) {
    return flawless && association.scaled(ofAssociation) > 0;
  }

  public boolean knows(double label) {
    return Arrays.binarySearch(classes, label) >= 0;
  }

  private static double[] correctness(Opinions opinions, double[] labels) {
    return IntStream.range(0, labels.length)
        .mapToDouble(i -> opinions.labels[i] == labels[i] ? 1 : 0).toArray();
  }
}
