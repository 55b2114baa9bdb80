package moadrift.stats.space;

import java.util.Arrays;
import moadrift.stats.Sorter;

/** Links equal rows, and those closer than the {@code share} quantile of the fitting pairs. */
public final class RadiusGraph extends NeighbourGraph {
  private static final long serialVersionUID = 1L;

  private final double radius;

  public RadiusGraph(double[][] reference, int window, double[][] fitting, double share) {
    super(reference, window, 0);
    int count = fitting.length;
    double[] distances = Arrays.stream(new GridPoints(fitting).squaredDistances(fitting))
        .flatMapToDouble(Arrays::stream).toArray();
    // The first places hold each row's distance from itself.
    double quantile = Sorter.select(distances, count + (int) (share * (count * (count - 1))));
    // Pairs at the quantile itself are left out: among categories, nearly all can be.
    radius = Math.nextAfter(quantile, 0);
  }

  @Override
  double reach(double[] fromRow) {
    return radius;
  }
}
