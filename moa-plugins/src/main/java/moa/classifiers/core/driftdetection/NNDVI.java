package moa.classifiers.core.driftdetection;

import java.util.List;
import java.util.stream.IntStream;
import moadrift.core.Limits;
import moadrift.core.Setting;
import moadrift.plugin.ParamOption;
import moadrift.stats.Calibration;
import moadrift.stats.LatestRows;
import moadrift.stats.Rng;
import moadrift.stats.space.NeighbourGraph;
import moadrift.stats.space.Scaler;
import moadrift.stats.windows.Comparison;
import moadrift.stats.windows.PermutationThreshold;
import moadrift.stats.windows.Scale;
import moadrift.stats.windows.WindowStatistic;

/** Nearest-neighbour density variation (Liu, Lu, Liu and Zhang, Pattern Recognition 2018). */
public class NNDVI extends AbstractWindowDetector {
  private static final long serialVersionUID = 1L;
  private static final int PUBLISHED_PERMUTATIONS = 500;

  public ParamOption neighbours = ParamOption.whole("neighbours", 'k', 30, 1, 10_000,
      "The nearest rows that each row links to.");
  public ParamOption alpha = ruleOption("alpha", 0.4,
      "the level of the normal fitted to the permutations").paper(preset, 0.01);

  public NNDVI() {
    super(400, 100, 100);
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
  public void start(Setting newSetting) {
    int pool = referenceSize.intValue() + window.intValue();
    Limits.checkKept(pool, pool);
    super.start(newSetting);
  }

  @Override
  protected Comparison<?> calibrated(double[][] reference) {
    Halves halves = Halves.of(reference);
    Scaler scaler = new Scaler(halves.fitting(), setting.nominal());
    double z = Calibration.zQuantile(level(window.value(), 1));
    return new Comparison<>(
        variation(scaler, scaler.apply(halves.held())), new PermutationThreshold(z, rng));
  }

  @Override
  protected Comparison<?> published(double[][] reference) {
    Scaler scaler = new Scaler(reference, setting.nominal());
    double z = Calibration.zQuantile(alpha.value());
    return new Comparison<>(variation(scaler, scaler.apply(reference, true)),
        new PermutationThreshold(z, rng, PUBLISHED_PERMUTATIONS, false));
  }

  private DensityVariation variation(Scaler scaler, double[][] past) {
    return new DensityVariation(scaler, past, window.intValue(), neighbours.intValue());
  }

  /** How unevenly the scaled past rows and the window link to each row of either. */
  private static final class DensityVariation extends WindowStatistic
      implements PermutationThreshold.Permutable {
    private static final long serialVersionUID = 1L;

    private final Scaler scaler;
    private final NeighbourGraph graph;

    DensityVariation(Scaler scaler, double[][] past, int window, int neighbours) {
      super(window);
      this.scaler = scaler;
      graph = new NeighbourGraph(past, window, neighbours);
    }

    @Override
    public double follow(LatestRows rows, int fresh) {
      graph.link(scaler.apply(rows.latest(window)));
      return graph.variation(IntStream.range(graph.size() - window, graph.size()).toArray());
    }

    @Override
    public Scale scale() {
      return new Scale(0, 1, 1);
    }

    @Override
    public double permuted(Rng rng) {
      return graph.variation(rng.subset(graph.size(), window));
    }
  }
}
