package moadrift.stats.space;

import java.io.Serializable;
import java.util.Arrays;
import moadrift.core.Block;
import moadrift.stats.Order;

/**
 * Scales numeric features so that the reference spans 0 to 1, and leaves nominal ones as they are.
 * A missing or infinite number becomes the reference's median, and a missing category -1.
 */
public final class MinMax implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Keeps squared distances finite. */
  private static final double FARTHEST = 1e6;

  private final double[] low;
  private final double[] range;
  private final double[] fill;

  public MinMax(Block reference, boolean[] nominal) {
    low = new double[nominal.length];
    range = new double[nominal.length];
    fill = new double[nominal.length];
    for (int feature = 0; feature < nominal.length; feature++) {
      double[] values =
          Arrays.stream(reference.column(feature)).filter(Order::isMeasured).sorted().toArray();
      boolean scaled = !nominal[feature] && values.length > 0;
      low[feature] = scaled ? values[0] : 0;
      double span = scaled ? values[values.length - 1] - values[0] : 0;
      range[feature] = span > 0 ? span : 1;
      fill[feature] = scaled ? values[values.length / 2] : -1;
    }
  }

  public Block apply(Block block) {
    double[] scaled = new double[block.size() * low.length];
    for (int row = 0; row < block.size(); row++) {
      for (int feature = 0; feature < low.length; feature++) {
        double value = block.value(row, feature);
        value = ((Order.isMeasured(value) ? value : fill[feature]) - low[feature]) / range[feature];
        scaled[row * low.length + feature] =
            Math.abs(value) > FARTHEST ? Math.copySign(FARTHEST, value) : value;
      }
    }
    return Block.of(scaled, low.length).withLabels(block.labels());
  }
}
