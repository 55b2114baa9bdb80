package moadrift.stats.space;

import java.util.Arrays;
import moadrift.stats.Sorter;

/** Links rows within one radius, which takes in a share of the pairs of the fitting rows. */
public final class RadiusGraph extends NeighbourGraph {
  private static final long serialVersionUID = 1L;

  private final double radius;

  public RadiusGraph(double[][] reference, int window, double[][] fitting, double share) {
    super(reference, window, 0);
    int count = fitting.length;
    double[] distances = Arrays.stream(new GridPoints(fitting).squaredDistances(fitting))
        .flatMapToDouble(Arrays::stream).toArray();
    // The first places hold each row's distance from itself.
    radius = Sorter.select(distances, count + (int) (share * (count * (count - 1))));
  }

  @Override
  double reach(double[] fromRow) {
    return radius;
  }
}
