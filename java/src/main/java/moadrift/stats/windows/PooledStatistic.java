package moadrift.stats.windows;

import java.util.stream.IntStream;
import moadrift.stats.LatestRows;
import moadrift.stats.Rng;
import moadrift.stats.space.NeighbourGraph;
import moadrift.stats.space.Scaler;

/** Links each window into a graph. A permutation then only picks other rows as the window. */
public abstract class PooledStatistic extends WindowStatistic
    implements PermutationThreshold.Permutable {
  private static final long serialVersionUID = 1L;

  protected final NeighbourGraph graph;
  private final Scaler scaler;

  protected PooledStatistic(Scaler scaler, NeighbourGraph graph) {
    super(graph.size() - graph.old());
    this.scaler = scaler;
    this.graph = graph;
  }

  /** Gives the statistic when these rows count as the window. */
  protected abstract double ofPicks(int[] picks);

  protected void link(double[][] rows) {
    graph.link(rows);
  }

  @Override
  public final double follow(LatestRows rows, int fresh) {
    link(scaler.apply(rows.latest(window)));
    return ofPicks(IntStream.range(graph.old(), graph.size()).toArray());
  }

  @Override
  public final double permuted(Rng rng) {
    return ofPicks(rng.subset(graph.size(), window));
  }
}
