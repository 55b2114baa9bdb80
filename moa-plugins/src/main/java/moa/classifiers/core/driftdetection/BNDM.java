package moa.classifiers.core.driftdetection;

import java.util.Arrays;
import moadrift.core.Block;
import moadrift.core.Setting;
import moadrift.core.Verdict;
import moadrift.plugin.ParamOption;
import moadrift.stats.Calibration;
import moadrift.stats.Order;
import moadrift.stats.features.SortedBatch;
import moadrift.stats.space.Exact;
import moadrift.stats.tallies.PolyaTree;
import moadrift.stats.tallies.Tally;

/** Bayesian nonparametric drift detection (Xuan, Lu and Zhang, ACM TIST 2020). */
public class BNDM extends AbstractTallyTest {
  private static final long serialVersionUID = 1L;

  public ParamOption levels = ParamOption.whole("levels", 'l', 4, 1, 8,
      "How often the Pólya tree halves the line.");
  public ParamOption prior = ParamOption.real("prior", 'c', 1, 0.001, 1000,
      "How firmly the prior expects even halves.");
  public ParamOption threshold =
      ruleOption("threshold", "the chance of no change below which it alarms", 0.999, 0.5);

  private double[] cuts;
  private PolyaTree tree;
  private double[] means;
  private double[] spreads;
  private double[] origins;

  public BNDM() {
    super(new Sizes(250, 250, 1));
  }

  @Override
  public String getPurposeString() {
    return "The log odds, under a Pólya tree prior, that a feature's two samples differ.";
  }

  @Override
  protected boolean isPublished() {
    return threshold.value() > 0;
  }

  @Override
  public void start(Setting newSetting) {
    super.start(newSetting);
    cuts = new double[(1 << levels.intValue()) - 1];
    Arrays.setAll(cuts, i -> -Calibration.deviations((i + 1.0) / (cuts.length + 1)));
    tree = new PolyaTree(levels.intValue(), prior.value());
  }

  @Override
  protected int fitCodes(double[][] rows) {
    int quartile = rows.length / 4;
    means = Exact.mean(rows);
    spreads = Arrays.stream(SortedBatch.of(Block.of(rows)).columns())
        .mapToDouble(sorted -> sorted[rows.length - 1 - quartile] - sorted[quartile])
        .map(spread -> spread > 0 ? spread : 1).toArray();
    return cuts.length + 1;
  }

  @Override
  protected double[][] encode(double[][] rows) {
    for (double[] row : rows) {
      for (int i = 0; i < row.length; i++) {
        row[i] = Order.countBelow(cuts, (row[i] - means[i]) / spreads[i]);
      }
    }
    return rows;
  }

  /**
   * Ties lower a feature's odds so far that others would mask it, so by default each feature's are
   * counted from those of a window with exactly the past's shares.
   */
  @Override
  protected void compareWith(double[][] codes) {
    Tally all = Tally.of(codes, cells);
    Tally alike = all.times(window.value() / codes.length);
    origins = new double[all.width()];
    Arrays.setAll(origins, i -> isPublished() ? 0 : tree.logOdds(all.counts(i), alike.counts(i)));
    super.compareWith(codes);
  }

  @Override
  protected double distance(Tally earlier, Tally latest, int column) {
    return tree.logOdds(earlier.counts(column), latest.counts(column)) - origins[column];
  }

  @Override
  protected Verdict published(Tally latest) {
    return new Verdict(statistic(past, latest), Math.log(1 / threshold.value() - 1));
  }

  @Override
  protected int[] moved(double alarmLimit) {
    return farthestFeatures(alarmLimit);
  }
}
