package moa.classifiers.core.driftdetection;

import java.util.Arrays;
import moadrift.core.Alarm;
import moadrift.core.Batcher;
import moadrift.core.Block;
import moadrift.core.Limits;
import moadrift.core.Needs;
import moadrift.core.Setting;
import moadrift.plugin.ParamOption;
import moadrift.stats.Calibration;
import moadrift.stats.Categories;
import moadrift.stats.Closeness;
import moadrift.stats.Order;
import moadrift.stats.Rng;
import moadrift.stats.Sampling;
import moadrift.stats.series.Running;
import moadrift.stats.shap.Distributions;
import moadrift.stats.shap.Forest;
import moadrift.stats.shap.QuantileBins;
import moadrift.stats.shap.TreeShap;

/** Labelless concept drift detection and explanation (Zheng et al., NeurIPS workshop 2019). */
public class LCODE extends AbstractRowChangeDetector {
  private static final long serialVersionUID = 1L;
  private static final int LEAST_ROWS = 25;
  private static final int MOST_ROWS = 2500;
  private static final int ROWS_AT_ONCE = 256;
  private static final double LEAST_LIMIT = 1e-4;

  public ParamOption preset = presetOption();
  public ParamOption referenceSize = ParamOption.whole("reference_size", 'r', 500, LEAST_ROWS,
      MOST_ROWS, "Rows taken as the reference when no training rows are given.");
  public ParamOption trees = ParamOption.whole("trees", 't', 10, 1, 1000,
      "Trees in the forest that is explained.").paper(preset, 20);
  public ParamOption fading =
      ParamOption.real("fading", 'f', 0.002, 1e-5, 0.1, "The weight of each new row.");
  public ParamOption stride =
      ParamOption.whole("stride", 's', 10, 1, 100_000, "Rows between tests.").paper(preset, 1);
  public ParamOption falseAlarmInterval = intervalOption();
  public ParamOption sensitivity = ParamOption.real("sensitivity", 'a', 0, 0, 100,
      "If above 0, the deviations by which a distance must exceed the earlier ones, in place of"
      + " false_alarm_interval.").paper(preset, 2);

  private boolean[] nominal;
  private Rng rng;
  private Batcher firstRows;
  private QuantileBins bins;
  private TreeShap shap;
  private Distributions shares;
  private double[] distances;
  private Running[] earlier;
  private int blind;
  private long followed;
  private double limit;

  @Override
  public String getPurposeString() {
    return "Alarms when a feature's SHAP values depart from those that its own values lead to"
        + " expect.";
  }

  @Override
  public Needs needs() {
    return Needs.MODEL;
  }

  @Override
  protected void checkParameters() {
    if (sensitivity.value() > 0) {
      ruleOut(sensitivity, falseAlarmInterval);
    }
  }

  @Override
  public void start(Setting setting) {
    Limits.checkKept(MOST_ROWS, setting.width());
    nominal = setting.nominal();
    rng = new Rng(setting.seed());
    firstRows = new Batcher(referenceSize.intValue());
    shares = null;
  }

  /** Too few rows, or predictions that nothing explains, leave it to the next rows. */
  @Override
  public void learn(Block reference) {
    firstRows.clear();
    shares = null;
    int size = Math.min(MOST_ROWS, reference.size());
    if (size < LEAST_ROWS) {
      return;
    }
    Block sample = Sampling.sampleRows(reference.withLabels(reference.predictions()), size);
    // The paper's outer bins are empty in the reference, so a bootstrap would never meet them.
    int trimmed = sensitivity.value() > 0 ? 0 : 1;
    blind = (int) Math.sqrt(size);
    bins = new QuantileBins(sample, nominal, blind - 2, trimmed);
    int[][] binned = bins.of(sample, true);
    shap = new TreeShap(new Forest(binned, classes(sample.labels()), trees.intValue(), rng));
    double[][][] values = shap.of(binned);
    if (Arrays.stream(values).flatMap(Arrays::stream).flatMapToDouble(Arrays::stream)
        .allMatch(value -> value == 0)) {
      return;
    }
    shares = new Distributions(binned, values, bins.count(), 1 + trimmed);
    distances = new double[shares.pairs()];
    earlier = new Running[shares.pairs()];
    Arrays.setAll(earlier, pair -> new Running());
    followed = 0;
    if (sensitivity.value() > 0) {
      shares.clear();
      limit = Double.POSITIVE_INFINITY;
    } else {
      limit = Math.max(LEAST_LIMIT, calibratedLimit(binned, values, size));
    }
  }

  @Override
  public Alarm scan(Block block) {
    for (int done = 0; done < block.size();) {
      boolean gathers = shares == null;
      Block part = block.slice(done,
          Math.min(block.size(), done + (gathers ? firstRows.missing() : ROWS_AT_ONCE)));
      Alarm alarm = gathers ? firstRows.scan(part, this::takeReference) : follow(part);
      if (alarm != null) {
        return alarm.after(done);
      }
      done += part.size();
    }
    return null;
  }

  @Override
  public double closeness() {
    return shares == null ? Double.NaN : Closeness.of(statistic() / limit, highest(0) / limit);
  }

  @Override
  public double statistic() {
    return shares == null ? Double.NaN : Arrays.stream(distances).max().orElseThrow();
  }

  private Alarm takeReference(Block rows) {
    learn(rows);
    return null;
  }

  private double calibratedLimit(int[][] binned, double[][][] values, int size) {
    int window = Calibration.resampleSize(size, (int) Math.rint(2 / fading.value()));
    int[][] picks = new int[Calibration.ROUNDS][];
    Arrays.setAll(picks, round -> rng.resample(size, window));
    double alpha = Calibration.alphaPerTest(
        falseAlarmInterval.value(), stride.intValue(), 1 / fading.value(), 1);
    return Calibration.gammaQuantile(
        shares.resampled(binned, values, picks), Calibration.zQuantile(alpha), true);
  }

  /** Under the paper's rule the first rows weigh alike, and the limit follows the distances. */
  private Alarm follow(Block part) {
    int[][] binned = bins.of(part, false);
    double[][][] values = shap.of(binned);
    double deviations = sensitivity.value();
    double weight = fading.value();
    int every = stride.intValue();
    for (int row = 0; row < part.size(); row++) {
      followed++;
      shares.add(binned, values, row, deviations > 0 ? Math.max(weight, 1.0 / followed) : weight);
      if (followed % every != 0) {
        continue;
      }
      if (deviations > 0 && followed > Math.max(blind, every)) {
        limit = Math.max(LEAST_LIMIT, highest(deviations));
      }
      boolean passed = false;
      for (int pair = 0; pair < distances.length; pair++) {
        distances[pair] = shares.distance(pair);
        earlier[pair].add(distances[pair]);
        passed |= distances[pair] > limit;
      }
      if (passed) {
        return alarmAt(row);
      }
    }
    return null;
  }

  /** The highest, over the pairs, of their distances' mean plus so many deviations. */
  private double highest(double deviations) {
    double highest = 0;
    for (Running pair : earlier) {
      highest = Math.max(highest, pair.mean() + deviations * pair.deviation());
    }
    return highest;
  }

  private Alarm alarmAt(int row) {
    double[] byFeature = new double[nominal.length];
    for (int pair = 0; pair < distances.length; pair++) {
      byFeature[shares.feature(pair)] = Math.max(byFeature[shares.feature(pair)], distances[pair]);
    }
    int[] moved = Order.strongestFirst(byFeature, i -> byFeature[i] > limit).toArray();
    Alarm alarm = new Alarm(row, statistic(), limit, moved);
    shares = null;
    return alarm;
  }

  /** Numbers the classes by their counts. A missing prediction is one more. */
  private static int[] classes(double[] predictions) {
    Block column = Block.of(predictions, 1);
    Categories ranks = new Categories(column, new boolean[] {true}, Categories.MOST_BINS);
    return Arrays.stream(ranks.of(column).values())
        .mapToInt(rank -> Double.isNaN(rank) ? ranks.unseen(0) : (int) rank).toArray();
  }
}
