package moa.classifiers.core.driftdetection;

import java.util.stream.IntStream;
import moadrift.core.Limits;
import moadrift.core.Setting;
import moadrift.core.Verdict;
import moadrift.plugin.ParamOption;
import moadrift.stats.Calibration;
import moadrift.stats.PermutationTest;
import moadrift.stats.space.NeighbourGraph;
import moadrift.stats.space.Scaler;

/** Nearest-neighbour density variation (Liu, Lu, Liu and Zhang, Pattern Recognition 2018). */
public class NNDVI extends AbstractWindowTest {
  private static final long serialVersionUID = 1L;
  private static final int PUBLISHED_PERMUTATIONS = 500;

  public ParamOption neighbours = ParamOption.whole("neighbours", 'k', 30, 1, 10_000,
      "The nearest rows that each row links to.");
  public ParamOption alpha =
      ruleOption("alpha", "the level of the normal fitted to the permutations", 0.4, 0.01);

  private Scaler scaler;
  private NeighbourGraph graph;
  private PermutationTest permutations;

  public NNDVI() {
    super(new Sizes(400, 100, 100), new Sizes(100, 100, 10));
  }

  @Override
  public String getPurposeString() {
    return "How unevenly the two samples share each row's neighbourhood.";
  }

  @Override
  protected boolean isPublished() {
    return alpha.value() > 0;
  }

  @Override
  public void start(Setting newSetting) {
    int pool = referenceSize.intValue() + window.intValue();
    Limits.checkKept(pool, pool);
    super.start(newSetting);
  }

  @Override
  protected void takeReference(double[][] reference) {
    Halves halves = halves(reference);
    scaler = new Scaler(halves.fitting(), setting.nominal());
    graph =
        new NeighbourGraph(scaler.apply(halves.held()), window.intValue(), neighbours.intValue());
    double z = Calibration.deviations(isPublished() ? alpha.value() : level(window.value(), 1));
    int rounds = isPublished() ? PUBLISHED_PERMUTATIONS : Calibration.ROUNDS;
    permutations = new PermutationTest(z, rounds, !isPublished());
  }

  @Override
  protected Verdict judge(double[][] newRows) {
    int size = window.intValue();
    graph.link(scaler.apply(latest(size)));
    return permutations.judge(
        graph.variation(IntStream.range(graph.size() - size, graph.size()).toArray()),
        () -> graph.variation(rng.subset(graph.size(), size)));
  }
}
