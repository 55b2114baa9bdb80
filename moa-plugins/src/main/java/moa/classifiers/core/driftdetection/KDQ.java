package moa.classifiers.core.driftdetection;

import java.util.Arrays;
import java.util.function.Supplier;
import moadrift.core.Verdict;
import moadrift.plugin.ParamOption;
import moadrift.stats.Calibration;
import moadrift.stats.Rows;
import moadrift.stats.space.KdqTrees;
import moadrift.stats.tallies.Tally;

/**
 * Change detection with a kdq-tree (Dasu, Krishnan, Venkatasubramanian and Yi, Interface 2006).
 */
public class KDQ extends AbstractTallyTest {
  private static final long serialVersionUID = 1L;
  private static final int BOOTSTRAPS = 500;

  public ParamOption leaf = ParamOption.whole("leaf", 'l', 25, 1, 100_000,
      "The most reference rows in a leaf.").paper(preset, 100);
  public ParamOption group = ParamOption.whole("group", 'g', 3, 0, 1_000_000,
      "Features in each tree; 0 puts all in one.").paper(preset, 0);
  public ParamOption alpha = ruleOption("alpha", "the level of the bootstrapped limit", 0.5, 0.01);
  public ParamOption persistence = ParamOption.real("persistence", 'P', 0.05, 0, 1,
      "With alpha: for what share of a window the limit must be passed.");

  private KdqTrees trees;
  private int rowsAbove;

  public KDQ() {
    super(new Sizes(1000, 1000, 1));
  }

  @Override
  public String getPurposeString() {
    return "The Kullback-Leibler divergence between the rows' shares in the leaves of kdq-trees.";
  }

  @Override
  protected boolean isPublished() {
    return alpha.value() > 0;
  }

  @Override
  protected int fitCodes(double[][] rows) {
    int features = group.intValue() > 0 ? group.intValue() : rows[0].length;
    trees = new KdqTrees(rows, features, leaf.intValue());
    return trees.mostLeaves();
  }

  @Override
  protected double[][] encode(double[][] rows) {
    return Rows.map(rows, trees::leavesOf);
  }

  @Override
  protected double distance(Tally earlier, Tally latest, int tree) {
    double divergence = 0;
    for (int cell = 0; cell < cells; cell++) {
      double p = (earlier.counts(tree)[cell] + 0.5) / (earlier.rows() + cells / 2.0);
      double q = (latest.counts(tree)[cell] + 0.5) / (latest.rows() + cells / 2.0);
      divergence += p * Math.log(p / q);
    }
    return divergence;
  }

  @Override
  protected void takeReference(double[][] reference) {
    super.takeReference(reference);
    if (isPublished()) {
      Supplier<Tally> sample =
          () -> picked(pastCodes, rng.runs(reference.length, window.intValue(), 1));
      double[] draws = Calibration.draws(BOOTSTRAPS, () -> statistic(sample.get(), sample.get()));
      Arrays.sort(draws);
      limit = draws[(int) Math.ceil((1 - alpha.value()) * BOOTSTRAPS) - 1] + Calibration.MARGIN;
      rowsAbove = 0;
    }
  }

  @Override
  protected Verdict published(Tally latest) {
    double divergence = statistic(past, latest);
    rowsAbove = divergence > limit ? rowsAbove + stride.intValue() : 0;
    boolean persists = rowsAbove > persistence.value() * window.value();
    return new Verdict(divergence, persists ? limit : Double.POSITIVE_INFINITY);
  }
}
