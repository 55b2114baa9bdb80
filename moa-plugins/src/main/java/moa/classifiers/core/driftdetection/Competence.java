package moa.classifiers.core.driftdetection;

import java.util.Arrays;
import java.util.List;
import moadrift.core.Verdict;
import moadrift.plugin.ParamOption;
import moadrift.stats.Calibration;
import moadrift.stats.Rng;
import moadrift.stats.space.NeighbourGraph;
import moadrift.stats.space.RadiusGraph;
import moadrift.stats.space.Scaler;
import moadrift.stats.windows.Comparison;
import moadrift.stats.windows.PooledStatistic;
import moadrift.stats.windows.Scale;
import moadrift.stats.windows.ThresholdRule;

/** The competence-based empirical distance (Lu, Zhang and Lu, Artificial Intelligence 2014). */
public class Competence extends AbstractPooledDetector {
  private static final long serialVersionUID = 1L;
  private static final int PUBLISHED_PERMUTATIONS = 500;
  private static final int ROUNDS_AT_ONCE = 20;

  public ParamOption neighbourhood = ParamOption.real("neighbourhood", 'k', 0.1, 0.001, 0.5,
      "The share of the reference's pairs of rows that are related.").reconstructed(preset, 0.02);
  public ParamOption alpha = ruleOption("alpha", 0.4,
      "the level of the permutation test").paper(preset, 0.01);

  public Competence() {
    super(500);
    referenceSize.reconstructed(preset, 200);
    window.reconstructed(preset, 200);
  }

  @Override
  public String getPurposeString() {
    return "Watches how differently the reference and the window weigh the sets of related rows.";
  }

  @Override
  protected List<ParamOption> ruleOptions() {
    return List.of(alpha);
  }

  @Override
  protected PooledStatistic fitStatistic(Scaler scaler, double[][] fitting, double[][] past) {
    return new CompetenceDistance(
        scaler, new RadiusGraph(past, window.intValue(), fitting, neighbourhood.value()));
  }

  @Override
  protected Comparison<?> published(double[][] reference) {
    double rank = Math.ceil(alpha.value() * PUBLISHED_PERMUTATIONS - Calibration.MARGIN);
    return new Comparison<>(inSample(reference), new AchievedLevel((int) Math.max(1, rank), rng));
  }

  /**
   * The summed gaps between the two samples' weights on the distinct related sets. A row's related
   * set holds the rows that it links to. Each row shares its weight equally among the sets that
   * contain it.
   */
  private static final class CompetenceDistance extends PooledStatistic {
    private static final long serialVersionUID = 1L;

    private int[][] sets;

    /** For each row, how many sets contain it. */
    private int[] closures;

    CompetenceDistance(Scaler scaler, NeighbourGraph graph) {
      super(scaler, graph);
    }

    @Override
    protected void link(double[][] rows) {
      super.link(rows);
      sets = graph.distinctLinks();
      closures = new int[graph.size()];
      for (int[] set : sets) {
        for (int row : set) {
          closures[row]++;
        }
      }
    }

    @Override
    protected double ofPicks(int[] picks) {
      double[] shares = new double[graph.size()];
      Arrays.setAll(shares, row -> -1.0 / graph.old() / closures[row]);
      for (int row : picks) {
        shares[row] = 1.0 / window / closures[row];
      }
      double distance = 0;
      for (int[] set : sets) {
        double gap = 0;
        for (int row : set) {
          gap += shares[row];
        }
        distance += Math.abs(gap);
      }
      return distance;
    }

    @Override
    public Scale scale() {
      return new Scale(0, 1, 2);
    }
  }

  /**
   * The paper's rule: fewer than {@code rank} of the permutations may reach the value. It stops
   * once that many have, since the others could only raise the threshold further.
   */
  private record AchievedLevel(int rank, Rng rng) implements ThresholdRule<PooledStatistic> {
    @Override
    public Verdict judge(double value, PooledStatistic statistic) {
      double[] highest = new double[ROUNDS_AT_ONCE + rank];
      Arrays.fill(highest, Double.NEGATIVE_INFINITY);
      double limit = Double.NEGATIVE_INFINITY;
      for (int drawn = 0; drawn < PUBLISHED_PERMUTATIONS && value > limit; ) {
        for (int i = 0; i < ROUNDS_AT_ONCE; i++, drawn++) {
          highest[i] = statistic.permuted(rng);
        }
        Arrays.sort(highest);
        limit = highest[ROUNDS_AT_ONCE] + Calibration.MARGIN;
      }
      return new Verdict(value, limit);
    }
  }
}
