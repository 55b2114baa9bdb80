package moa.classifiers.core.driftdetection;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import moadrift.core.Verdict;
import moadrift.plugin.ParamOption;
import moadrift.stats.Calibration;
import moadrift.stats.Rng;
import moadrift.stats.space.NeighbourGraph;
import moadrift.stats.space.Scaler;
import moadrift.stats.windows.Comparison;
import moadrift.stats.windows.PooledStatistic;
import moadrift.stats.windows.Scale;
import moadrift.stats.windows.ThresholdRule;
import org.apache.commons.math3.stat.StatUtils;

/** The local drift degree (Liu, Song, Zhang and Lu, IJCAI 2017). */
public class LDD extends AbstractPooledDetector {
  private static final long serialVersionUID = 1L;

  public ParamOption neighbourhood = ParamOption.real("neighbourhood", 'k', 0.1, 0.001, 0.5,
      "The share of both samples that are a row's neighbours.");
  public ParamOption alpha = ruleOption("alpha", 0.4,
      "the level at which a row is flagged").reconstructed(preset, 0.05);

  public LDD() {
    super(500);
    referenceSize.reconstructed(preset, 100);
  }

  @Override
  public String getPurposeString() {
    return "Watches how unevenly the reference and the window make up each row's nearest "
        + "neighbours.";
  }

  @Override
  protected List<ParamOption> ruleOptions() {
    return List.of(alpha);
  }

  @Override
  protected PooledStatistic fitStatistic(Scaler scaler, double[][] fitting, double[][] past) {
    int others = Math.max(1, (int) (neighbourhood.value() * (past.length + window.value())) - 1);
    NeighbourGraph graph = new NeighbourGraph(past, window.intValue(), others);
    return followsPaper() ? new LargestFall(scaler, graph) : new DriftDegrees(scaler, graph);
  }

  @Override
  protected Comparison<?> published(double[][] reference) {
    return new Comparison<>((DriftDegrees) inSample(reference),
        new ShuffledSpread(Calibration.zQuantile(alpha.value()), rng));
  }

  /** The mean square of δ / (δ + 2), which brings each row's degree δ within ±1. */
  private static class DriftDegrees extends PooledStatistic {
    private static final long serialVersionUID = 1L;

    DriftDegrees(Scaler scaler, NeighbourGraph graph) {
      super(scaler, graph);
    }

    /** Gives each row's δ: the share of the other sample near it over that of its own, less 1. */
    final double[] degrees(int[] picks) {
      int[] picked = graph.marked(picks);
      double[] degrees = new double[picked.length];
      for (int row = 0; row < picked.length; row++) {
        int among = 0;
        for (int other : graph.links(row)) {
          among += picked[other];
        }
        double recent = (double) among * graph.old();
        double old = (double) (graph.links(row).length - among) * window;
        degrees[row] = (picked[row] == 1 ? old / recent : recent / old) - 1;
      }
      return degrees;
    }

    final double[] shuffledDegrees(Rng rng) {
      return degrees(rng.subset(graph.size(), window));
    }

    @Override
    protected double ofPicks(int[] picks) {
      return Arrays.stream(degrees(picks)).map(degree -> degree / (degree + 2))
          .reduce(0, (sum, bounded) -> sum + bounded * bounded) / graph.size();
    }

    @Override
    public Scale scale() {
      return new Scale(0, 2, 1);
    }
  }

  /** The paper's sign of fallen density: the lowest δ of an old row, or the highest of a new. */
  private static final class LargestFall extends DriftDegrees {
    private static final long serialVersionUID = 1L;

    LargestFall(Scaler scaler, NeighbourGraph graph) {
      super(scaler, graph);
    }

    @Override
    protected double ofPicks(int[] picks) {
      double[] degrees = degrees(picks);
      int[] picked = graph.marked(picks);
      return IntStream.range(0, picked.length)
          .mapToDouble(row -> degrees[row] * (2 * picked[row] - 1)).max().orElseThrow();
    }

    @Override
    public Scale scale() {
      return Scale.LINEAR;
    }
  }

  /** The paper's limit: {@code z} deviations of the rows' degrees after one permutation. */
  private record ShuffledSpread(double z, Rng rng) implements ThresholdRule<DriftDegrees> {
    @Override
    public Verdict judge(double value, DriftDegrees statistic) {
      double variance = StatUtils.populationVariance(statistic.shuffledDegrees(rng));
      return new Verdict(value, z * Math.sqrt(variance));
    }
  }
}
