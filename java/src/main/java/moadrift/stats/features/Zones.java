package moadrift.stats.features;

import java.io.Serializable;
import java.util.Arrays;
import moadrift.core.Block;
import moadrift.stats.Categories;
import moadrift.stats.Order;

/**
 * Counts numbers below, between and above the quartiles of one batch, or else categories, and tests
 * later batches for a zone that has filled up. A missing value has a zone of its own, and among
 * numbers it also counts as the highest.
 */
public final class Zones implements Serializable {
  public static final int NUMERIC_ZONES = 3;

  /** The commonest categories have a zone each, which rare ones share; unseen ones the last. */
  public static final int NOMINAL_ZONES = 8;
  private static final int MISSING_ZONE = NOMINAL_ZONES;
  private static final int PER_FEATURE = MISSING_ZONE + 1;
  private static final long serialVersionUID = 1L;

  /** The reference stops growing here, so that it cannot follow a slow drift. */
  private static final int MOST_BATCHES = 20;

  private final boolean[] nominal;
  private final Categories categories;
  private final double[] lower;
  private final double[] upper;
  private final int[] reference;
  private int batches;

  /** The batch that sets the zones is not counted, so the test holds for any distribution. */
  public Zones(Block batch, boolean[] nominal) {
    this.nominal = nominal;
    categories = new Categories(batch, nominal, NOMINAL_ZONES - 1);
    lower = new double[batch.width()];
    upper = new double[batch.width()];
    reference = new int[PER_FEATURE * batch.width()];
    double[] values = new double[batch.size()];
    for (int feature = 0; feature < lower.length; feature++) {
      for (int row = 0; row < values.length; row++) {
        values[row] = Order.rankable(batch.value(row, feature));
      }
      Arrays.sort(values);
      lower[feature] = values[values.length / 4];
      upper[feature] = values[values.length - 1 - values.length / 4];
    }
  }

  /** Each feature's largest G statistic of a zone that has gained. The batch is then counted. */
  public double[] test(Block batch) {
    Block binned = categories.of(batch);
    int[] counts = new int[reference.length];
    for (int row = 0; row < batch.size(); row++) {
      for (int feature = 0; feature < lower.length; feature++) {
        double value = Order.rankable(binned.value(row, feature));
        boolean missing = value == Double.POSITIVE_INFINITY;
        if (missing) {
          counts[PER_FEATURE * feature + MISSING_ZONE]++;
        }
        if (!nominal[feature]) {
          int zone = (value >= lower[feature] ? 1 : 0) + (value > upper[feature] ? 1 : 0);
          counts[PER_FEATURE * feature + zone]++;
        } else if (!missing) {
          counts[PER_FEATURE * feature + (int) value]++;
        }
      }
    }
    double[] scores = new double[lower.length];
    for (int zone = 0; zone < counts.length; zone++) {
      if ((long) counts[zone] * batches > reference[zone]) {
        double size = batch.size();
        double before = batches * size;
        double apart = logLikelihood(counts[zone], size) + logLikelihood(reference[zone], before);
        double gain = 2 * (apart - logLikelihood(counts[zone] + reference[zone], size + before));
        scores[zone / PER_FEATURE] = Math.max(scores[zone / PER_FEATURE], gain);
      }
      reference[zone] += batches < MOST_BATCHES ? counts[zone] : 0;
    }
    batches = Math.min(MOST_BATCHES, batches + 1);
    return scores;
  }

  /** The log-likelihood of so many hits at their own share. */
  private static double logLikelihood(double hits, double rows) {
    return hits == 0 || hits == rows ? 0
        : hits * Math.log(hits / rows) + (rows - hits) * Math.log(1 - hits / rows);
  }
}
