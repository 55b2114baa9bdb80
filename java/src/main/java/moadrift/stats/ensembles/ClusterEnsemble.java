package moadrift.stats.ensembles;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import moadrift.core.Block;
import moadrift.stats.space.Points;

/** SAND's models, newest first, and their vote. */
public final class ClusterEnsemble implements Serializable {
  private static final long serialVersionUID = 1L;

  /** A row is an outlier if exp(association) is below this for every model. */
  private static final double OUTLIER_WEIGHT = 0.7;
  private static final double LEAST_RANGE = 1e-5;

  /**
   * Each row's prediction, the confidence in it, and whether the row is an outlier.
   *
   * @param watched the confidence to test for change. The revised rules leave out the newest model,
   *     which has seen the earlier rows of the window and not the later ones
   */
  public record Vote(double[] labels, double[] confidences, double[] watched, boolean[] outliers) {}

  private final List<ClusterModel> models = new ArrayList<>();
  private final int capacity;
  private final boolean published;
  private final boolean[] nominal;

  public ClusterEnsemble(int capacity, boolean published, boolean[] nominal) {
    this.capacity = capacity;
    this.published = published;
    this.nominal = nominal;
  }

  public List<ClusterModel> models() {
    return models;
  }

  /** Adds a model and makes room for it. One of the first models always gets in. */
  public void add(ClusterModel model, Block training, boolean first) {
    if (!published) {
      models.add(0, model);
      models.subList(Math.min(capacity, models.size()), models.size()).clear();
      return;
    }
    Block labelled = training.labelled();
    Points points = new Points(labelled, nominal);
    model.weigh(points, labelled.labels());
    if (first) {
      models.add(0, model);
    } else {
      admitByWeight(model);
    }
    models.forEach(each -> each.calibrate(points, labelled.labels()));
  }

  private void admitByWeight(ClusterModel model) {
    ClusterModel oldest = models.get(models.size() - 1);
    if (models.size() == capacity) {
      models.remove(models.stream().reduce((a, b) -> b.weight() <= a.weight() ? b : a).get());
      models.add(0, model);
      models.removeIf(each -> each.weight() < 0);
    } else {
      if (Arrays.stream(oldest.classes)
          .anyMatch(label -> models.stream().filter(each -> each.knows(label)).count() == 1)) {
        models.remove(oldest);
      }
      if (model.weight() > 0) {
        models.add(0, model);
      }
    }
    if (models.isEmpty()) {
      models.add(model);
    }
  }

  public Vote vote(Block rows) {
    Points points = new Points(rows, nominal);
    ClusterModel.Opinions[] opinions =
        models.stream().map(model -> model.opinions(points)).toArray(ClusterModel.Opinions[]::new);
    int size = rows.size();
    Vote vote = new Vote(new double[size], new double[size], new double[size], new boolean[size]);
    double[] labels = new double[opinions.length];
    double[] closeness = new double[opinions.length];
    double[] confidences = new double[opinions.length];
    for (int row = 0; row < size; row++) {
      double closest = 0;
      for (int j = 0; j < opinions.length; j++) {
        double association = opinions[j].association()[row];
        labels[j] = opinions[j].labels()[row];
        closeness[j] = association < 0 ? Math.exp(association) : 1;
        confidences[j] = opinions[j].purity()[row] * closeness[j];
        closest = Math.max(closest, closeness[j]);
      }
      double[] weights = confidences;
      if (published) {
        publishedConfidences(opinions, row, confidences);
        weights = publishedWeights(labels, closeness, confidences);
      }
      vote.labels[row] = Ballot.winner(labels, weights);
      double support = Ballot.support(labels, confidences, vote.labels[row]) / opinions.length;
      vote.confidences[row] = published && closest < 1 ? 0 : support;
      vote.outliers[row] = closest < OUTLIER_WEIGHT;
      vote.watched[row] = vote.confidences[row];
      if (!published && opinions.length > 1) {
        confidences[0] = 0;
        vote.watched[row] = Ballot.support(labels, confidences, Ballot.winner(labels, confidences))
            / (opinions.length - 1);
      }
    }
    return vote;
  }

  /** Scaled across the models, so the least confident one always gets 0. */
  private void publishedConfidences(ClusterModel.Opinions[] opinions, int row, double[] out) {
    double low = Double.POSITIVE_INFINITY;
    double high = Double.NEGATIVE_INFINITY;
    for (int j = 0; j < out.length; j++) {
      out[j] = models.get(j).score(opinions[j].association()[row], opinions[j].purity()[row]);
      low = Math.min(low, out[j]);
      high = Math.max(high, out[j]);
    }
    for (int j = 0; j < out.length; j++) {
      out[j] = models.get(j).isCertain(opinions[j].association()[row])
          ? 1 : (out[j] - low) / Math.max(high - low, LEAST_RANGE);
    }
  }

  /** A model for which the row lies outside votes only if it is near and knows the other votes. */
  private double[] publishedWeights(double[] labels, double[] closeness, double[] confidences) {
    double[] weights = new double[labels.length];
    for (int j = 0; j < weights.length; j++) {
      boolean votes = closeness[j] >= OUTLIER_WEIGHT;
      for (int earlier = 0; earlier < j; earlier++) {
        votes &= weights[earlier] == 0 || models.get(j).knows(labels[earlier]);
      }
      weights[j] = closeness[j] == 1 ? confidences[j] : votes ? closeness[j] : 0;
    }
    return weights;
  }
}
