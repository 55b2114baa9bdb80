package moa.classifiers.core.driftdetection;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import moadrift.core.Block;
import moadrift.core.InputException;
import moadrift.core.Limits;
import moadrift.core.Setting;
import moadrift.core.Verdict;
import moadrift.plugin.ParamOption;
import moadrift.stats.Calibration;
import moadrift.stats.LatestRows;
import moadrift.stats.Order;
import moadrift.stats.Rows;
import moadrift.stats.Sampling;
import moadrift.stats.features.CountTests;
import moadrift.stats.series.Discrepancy;
import moadrift.stats.series.WindowPair;
import moadrift.stats.windows.Comparison;
import moadrift.stats.windows.ThresholdRule;
import moadrift.stats.windows.WindowStatistic;

/** Change detection by several pairs of windows (Kifer, Ben-David and Gehrke, VLDB 2004). */
public class Kifer extends AbstractWindowDetector {
  private static final long serialVersionUID = 1L;

  /** The exact limits take seconds to find at this length. */
  private static final int LONGEST = 20_000;

  public ParamOption form = ParamOption.choice("form", 'f', Discrepancy.FORMS,
      "The statistic: either relativized discrepancy, or Wilcoxon's rank sum.");
  public ParamOption pairs = ParamOption.whole("pairs", 'k', 3, 1, 10,
      "Pairs of windows, each twice as long as the last.").reconstructed(preset, 4);
  public ParamOption alpha = ruleOption("alpha", 0.5,
      "each pair's chance of a false alarm on a feature within the horizon")
      .reconstructed(preset, 0.05);
  public ParamOption horizon = ParamOption.whole("horizon", 'n', 50_000, 100, 1_000_000_000,
      "The rows to which alpha refers.");

  public Kifer() {
    super(400, 200, 100);
    referenceSize.reconstructed(preset, 200);
    stride.paper(preset, 1);
  }

  @Override
  public String getPurposeString() {
    return "Watches each feature's relativized discrepancy, in pairs of windows of doubling "
        + "length.";
  }

  @Override
  protected List<ParamOption> ruleOptions() {
    return List.of(alpha, horizon);
  }

  @Override
  protected void checkParameters() {
    super.checkParameters();
    int longest = Math.max(referenceSize.intValue(), window.intValue()) << pairs.intValue() - 1;
    if (longest > LONGEST) {
      throw new InputException(
          "kifer: expected windows of at most %d rows, got one of %d", LONGEST, longest);
    }
  }

  @Override
  public void start(Setting newSetting) {
    super.start(newSetting);
    Limits.checkKept(2L * spans().sum(), setting.width());
    if (limitOf(pairs.intValue() - 1) >= Discrepancy.LARGEST.get(formIndex())) {
      throw new InputException("kifer: a window of %d rows can never reach the level asked for;"
          + " widen it, or allow more false alarms", window.intValue());
    }
  }

  @Override
  protected Comparison<?> calibrated(double[][] reference) {
    WindowPair[] all = new WindowPair[pairs.intValue()];
    for (int i = 0; i < all.length; i++) {
      all[i] = new WindowPair(
          formIndex(), reference.length << i, window.intValue() << i, setting.width(), limitOf(i));
      all[i].gather(reference);
    }
    CountTests counts = new CountTests(Block.of(reference), setting.nominal(), !followsPaper());
    Pairs statistic = new Pairs(all, window.intValue(), counts, levelOf(0));
    return new Comparison<>(statistic, new PairsThreshold());
  }

  @Override
  protected Comparison<?> published(double[][] reference) {
    return calibrated(reference);
  }

  private int formIndex() {
    return Discrepancy.FORMS.indexOf(form.getValueAsCLIString());
  }

  /** The rows in both windows of each pair. */
  private IntStream spans() {
    int shortest = referenceSize.intValue() + window.intValue();
    return IntStream.range(0, pairs.intValue()).map(i -> shortest << i);
  }

  private double limitOf(int pair) {
    return Discrepancy.criticalValue(
        formIndex(), referenceSize.intValue() << pair, window.intValue() << pair, levelOf(pair));
  }

  private double levelOf(int pair) {
    // The reference's share of the noise stays, so tests are alike for longer than a window.
    double span = (window.intValue() << pair) * (referenceSize.value() + window.value())
        / referenceSize.value();
    double exposed = followsPaper() ? horizon.value() / -Math.log1p(-alpha.value())
        : spans().mapToLong(blind -> Math.max(0, interval.intValue() - blind)).sum();
    return Calibration.alphaPerTest(
        exposed, stride.intValue(), span, followsPaper() ? 1 : setting.width());
  }

  /**
   * The largest statistic of any pair and feature, scaled to the limit of the shortest pair. A test
   * of counts reaches that limit at the p-value {@code level}.
   */
  private static final class Pairs extends WindowStatistic {
    private static final long serialVersionUID = 1L;

    private final WindowPair[] pairs;
    private final CountTests counts;
    private final double level;
    private final double limit;
    private double[] scores;

    Pairs(WindowPair[] pairs, int window, CountTests counts, double level) {
      super(window);
      this.pairs = pairs;
      this.counts = counts;
      this.level = level;
      limit = pairs[0].limit();
    }

    @Override
    public double follow(LatestRows rows, int fresh) {
      double[][] added = rows.latest(fresh);
      scores = pairs[0].follow(added);
      for (int i = 1; i < pairs.length; i++) {
        double[] found = pairs[i].follow(added);
        double unit = limit / pairs[i].limit();
        Arrays.setAll(scores, feature -> Math.max(scores[feature], found[feature] * unit));
      }
      if (counts.isEnabled()) {
        scores = withCounts(scores, rows);
      }
      return Arrays.stream(scores).max().orElseThrow();
    }

    @Override
    public double replay(LatestRows rows) {
      double[][] both = rows.latest(counts.size() + window);
      WindowPair pair = new WindowPair(pairs[0].form(), counts.size(), window, both[0].length, 0);
      return Arrays.stream(withCounts(pair.follow(both), rows)).max().orElseThrow();
    }

    @Override
    public int[] moved(LatestRows rows, double threshold) {
      return Order.strongestFirst(scores, feature -> scores[feature] > threshold).toArray();
    }

    @Override
    public int rowsSinceChange() {
      return 0;
    }

    private double[] withCounts(double[] own, LatestRows rows) {
      double unit = limit / Math.sqrt(-Math.log(level));
      double[] both = counts.scores(own, Block.of(rows.latest(window)), x -> unit * Math.sqrt(x));
      Arrays.setAll(own, feature -> Math.max(both[feature], both[own.length + feature]));
      return own;
    }
  }

  /** A fixed threshold, which also completes the longer pairs' references from a fitted table. */
  private static final class PairsThreshold implements ThresholdRule<Pairs> {
    private static final long serialVersionUID = 1L;

    @Override
    public Verdict judge(double value, Pairs statistic) {
      return new Verdict(value, statistic.limit);
    }

    @Override
    public void takeTable(Block rows, Pairs statistic) {
      Arrays.stream(statistic.pairs).skip(1)
          .forEach(pair -> pair.gather(Rows.of(Sampling.sampleRows(rows, pair.missing()))));
    }
  }
}
