package moa.classifiers.core.driftdetection;

import java.util.List;
import moadrift.plugin.ParamOption;
import moadrift.stats.Calibration;
import moadrift.stats.space.NeighbourGraph;
import moadrift.stats.space.Scaler;
import moadrift.stats.windows.Comparison;
import moadrift.stats.windows.PermutationThreshold;
import moadrift.stats.windows.PooledStatistic;
import moadrift.stats.windows.Scale;

/** Nearest-neighbour density variation (Liu, Lu, Liu and Zhang, Pattern Recognition 2018). */
public class NNDVI extends AbstractPooledDetector {
  private static final long serialVersionUID = 1L;
  private static final int PUBLISHED_PERMUTATIONS = 500;

  public ParamOption neighbours = ParamOption.whole("neighbours", 'k', 30, 1, 10_000,
      "The nearest rows that each row links to.");
  public ParamOption alpha = ruleOption("alpha", 0.4,
      "the level of the normal fitted to the permutations").paper(preset, 0.01);

  public NNDVI() {
    super(400);
    referenceSize.reconstructed(preset, 100);
    window.reconstructed(preset, 100);
    stride.reconstructed(preset, 10);
  }

  @Override
  public String getPurposeString() {
    return "Watches how unevenly the reference and the window share each row's neighbourhood.";
  }

  @Override
  protected List<ParamOption> ruleOptions() {
    return List.of(alpha);
  }

  @Override
  protected PooledStatistic fitStatistic(Scaler scaler, double[][] fitting, double[][] past) {
    return new DensityVariation(
        scaler, new NeighbourGraph(past, window.intValue(), neighbours.intValue()));
  }

  @Override
  protected Comparison<?> published(double[][] reference) {
    double z = Calibration.zQuantile(alpha.value());
    return new Comparison<>(
        inSample(reference), new PermutationThreshold(z, rng, PUBLISHED_PERMUTATIONS, false));
  }

  /** How unevenly the scaled past rows and the window link to each row of either. */
  private static final class DensityVariation extends PooledStatistic {
    private static final long serialVersionUID = 1L;

    DensityVariation(Scaler scaler, NeighbourGraph graph) {
      super(scaler, graph);
    }

    @Override
    protected double ofPicks(int[] picks) {
      return graph.variation(picks);
    }

    @Override
    public Scale scale() {
      return new Scale(0, 1, 1);
    }
  }
}
