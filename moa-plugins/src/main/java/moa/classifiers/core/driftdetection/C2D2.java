package moa.classifiers.core.driftdetection;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import moadrift.core.Alarm;
import moadrift.core.Batcher;
import moadrift.core.Block;
import moadrift.core.Limits;
import moadrift.core.Needs;
import moadrift.core.Setting;
import moadrift.plugin.ParamOption;
import moadrift.stats.Categories;
import moadrift.stats.Order;
import moadrift.stats.Rng;
import moadrift.stats.Sampling;
import moadrift.stats.features.Bins;
import moadrift.stats.features.Uncertainty;
import org.apache.commons.math3.linear.MatrixUtils;
import org.apache.commons.math3.linear.SingularValueDecomposition;

/** Collaborative concept drift detection (Quon and Gaudiot, ICLR Tiny Papers 2023). */
public class C2D2 extends AbstractRowChangeDetector {
  private static final long serialVersionUID = 1L;
  private static final int COMPONENTS = 4;
  private static final int BATCHES_SHOWN = 200;
  private static final int MOST_CATEGORIES = 255;

  public ParamOption preset = presetOption();
  public ParamOption form = ParamOption.choice("form", 'f',
      List.of("predictions", "labels", "offline"),
      "Online on the model's predictions, online on labels, or on all labels in hindsight.")
      .paper(preset, "offline");
  public ParamOption batch = ParamOption.whole("batch", 'b', 1000, 10, 1_000_000,
      "Rows in each batch.");
  public ParamOption bins = ParamOption.whole("bins", 'n', 10, 2, 255,
      "Bins for each numeric feature.");
  public ParamOption redundancy = ParamOption.choice("redundancy", 'r', List.of("keep", "fcbf"),
      "Keep all features, or let FCBF zero the redundant ones.");
  public ParamOption shuffles = ParamOption.whole("shuffles", 's', 499, 1, 1_000_000,
      "Online: a change must exceed this many shuffles of the two batches.");
  public ParamOption score = ParamOption.choice("score", 'c',
      List.of("weighted", "signed", "absolute"),
      "Offline: how the steps of the singular vectors are summed.").paper(preset, "signed");

  private Setting setting;
  private Rng rng;
  private Batcher batcher;
  private Bins binning;
  private Block previous;
  private List<double[]> matrix;
  private long rows;
  private double statistic;

  /** In the latest test, unless it alarmed. Its p-value is about one over this. */
  private int shufflesMade;

  @Override
  public String getPurposeString() {
    return "Alarms when the information that features carry about the class changes by batch.";
  }

  @Override
  public Needs needs() {
    return form.is("predictions") ? Needs.MODEL : Needs.LABELS;
  }

  @Override
  public boolean offline() {
    return form.is("offline");
  }

  @Override
  protected void checkParameters() {
    ruleOut(form, offline() ? shuffles : score);
  }

  @Override
  public void start(Setting newSetting) {
    Limits.checkKept(batch.intValue(), newSetting.width());
    setting = newSetting;
    rng = new Rng(setting.seed());
    batcher = new Batcher(batch.intValue());
    matrix = new ArrayList<>();
    previous = null;
    binning = null;
    rows = 0;
    statistic = Double.NaN;
    shufflesMade = 0;
  }

  /** A new model's predictions cannot be compared with the old one's, or on its training rows. */
  @Override
  public void learn(Block reference) {
    boolean first = rows == 0;
    if (form.is("predictions")) {
      rows += first ? reference.size() : 0;
      previous = null;
      batcher.clear();
    } else if (first) {
      rows = Math.max(0, reference.size() - batch.intValue());
      int size = Math.min(batch.intValue(), reference.size());
      scan(offline() ? reference.tail(size)
          : reference.select(Sampling.spreadEvenly(size, reference.size())));
    }
  }

  @Override
  public Alarm scan(Block block) {
    long end = rows + block.size();
    long[] batchEnd = {rows + batcher.missing() - batch.intValue()};
    Block classed = form.is("predictions") ? block.withLabels(block.predictions()) : block;
    Alarm alarm = batcher.scan(classed, each -> test(each, batchEnd[0] += each.size()));
    rows = alarm == null ? end : batchEnd[0];
    return alarm;
  }

  private Alarm test(Block current, long end) {
    if (binning == null) {
      binning = new Bins(current, setting.nominal(), bins.intValue());
    }
    Uncertainty own = uncertainty(recoded(current, MOST_CATEGORIES, false));
    double[] column = own.ofFeatures();
    boolean[] redundant = redundant(own);
    matrix.add(DoubleStream.concat(DoubleStream.of(end - 1), IntStream.range(0, column.length)
        .mapToDouble(feature -> redundant[feature] ? 0 : column[feature])).toArray());
    if (offline()) {
      return null;
    }
    matrix.subList(0, Math.max(0, matrix.size() - BATCHES_SHOWN)).clear();
    Alarm alarm = previous == null ? null : compare(previous, current);
    previous = current;
    if (alarm != null) {
      binning = new Bins(current, setting.nominal(), bins.intValue());
    }
    return alarm;
  }

  private Alarm compare(Block earlier, Block later) {
    // Both batches choose the categories' bins, or the shuffles would not be like the split.
    Block both = recoded(Block.join(List.of(earlier, later)), Categories.MOST_BINS, true);
    Block first = both.head(earlier.size());
    Uncertainty pooled = uncertainty(both);
    boolean[] ignored = redundant(pooled);
    double[] distances =
        pooled.distanceAndShuffled(first.labelled().size(), ignored, shuffles.intValue(), rng);
    statistic = distances[0];
    if (distances[1] >= statistic - 1e-12) {
      shufflesMade = (int) distances[2];
      return null;
    }
    shufflesMade = 0;
    // Those that account for over a tenth of the squared distance, or else the foremost.
    double[] before = uncertainty(first).ofFeatures();
    double[] now = uncertainty(both.skip(first.size())).ofFeatures();
    double[] moves = new double[now.length];
    Arrays.setAll(moves, i -> ignored[i] ? 0 : (float) Math.abs(now[i] - before[i]));
    double least = Math.min(Arrays.stream(moves).max().orElseThrow(), statistic / Math.sqrt(10));
    int[] moved = Order.strongestFirst(moves, i -> moves[i] >= least).toArray();
    return new Alarm(0, statistic, distances[1], moved);
  }

  /** Marks the batch of the highest score, and all within one deviation of it. */
  @Override
  public List<Alarm> hindsight() {
    if (!offline() || matrix.size() < 2) {
      return List.of();
    }
    double[] scores = scores();
    double highest = Arrays.stream(scores).max().orElseThrow();
    double mean = Arrays.stream(scores).average().orElseThrow();
    double variance = Arrays.stream(scores).map(x -> (x - mean) * (x - mean)).sum() / scores.length;
    double limit = highest - Math.sqrt(variance);
    boolean flat = Arrays.stream(scores).allMatch(x -> Math.abs(x) < 1e-9);
    return IntStream.range(0, scores.length).filter(b -> !flat && scores[b] >= limit - 1e-12)
        .mapToObj(b -> new Alarm((long) matrix.get(b + 1)[0], scores[b], limit)).toList();
  }

  private double[] scores() {
    SingularValueDecomposition svd = new SingularValueDecomposition(MatrixUtils.createRealMatrix(
        matrix.stream().map(x -> Arrays.copyOfRange(x, 1, x.length)).toArray(double[][]::new)));
    double[] values = svd.getSingularValues();
    double[] scores = new double[matrix.size() - 1];
    for (int i = 0; i < Math.min(COMPONENTS, values.length) && values[i] > 1e-12 * values[0]; i++) {
      // A pair of singular vectors may come with either sign: make the largest loading positive.
      double sign = Math.signum(Arrays.stream(svd.getV().getColumn(i))
          .reduce((a, b) -> (float) Math.abs(b) > (float) Math.abs(a) ? b : a).orElseThrow());
      double[] byBatch = svd.getU().getColumn(i);
      for (int b = 0; b < scores.length; b++) {
        double step = sign * (byBatch[b + 1] - byBatch[b]);
        scores[b] += score.is("signed") ? step
            : score.is("absolute") ? Math.abs(step) : values[i] * step * values[i] * step;
      }
    }
    return score.is("weighted") ? Arrays.stream(scores).map(Math::sqrt).toArray() : scores;
  }

  /** Numbers the categories by their counts, so that their codes do not matter. */
  private Block recoded(Block block, int most, boolean poolLone) {
    return new Categories(block, setting.nominal(), most).of(block, poolLone);
  }

  private Uncertainty uncertainty(Block block) {
    return new Uncertainty(binning.of(block), block.labels());
  }

  private boolean[] redundant(Uncertainty uncertainty) {
    return redundancy.is("fcbf") ? uncertainty.redundant() : new boolean[setting.width()];
  }

  @Override
  public double[][] explanation() {
    return matrix.toArray(double[][]::new);
  }

  @Override
  public int rowsToNextTest() {
    return batcher.missing();
  }

  @Override
  public double closeness() {
    return Math.log(Math.max(1, shufflesMade)) / Math.log(shuffles.value() + 1);
  }

  @Override
  public double statistic() {
    return statistic;
  }
}
