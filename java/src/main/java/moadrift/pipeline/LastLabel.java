package moadrift.pipeline;

import java.util.Arrays;
import moadrift.core.Block;
import moadrift.core.Learner;
import moadrift.core.Model;
import moadrift.core.OnlineLearner.OnlineModel;

/** The learner of the baseline {@code no-change}: its models repeat the label they last learnt. */
public final class LastLabel implements Learner {
  private static final long serialVersionUID = 1L;

  private static final class Repeater implements OnlineModel {
    private static final long serialVersionUID = 1L;
    private double label;

    @Override
    public void learn(Block rows, double[] weights) {
      label = rows.labels()[rows.size() - 1];
    }

    @Override
    public Block predict(Block rows, boolean withConfidence) {
      double[] predictions = new double[rows.size()];
      Arrays.fill(predictions, label);
      return rows.withPredictions(predictions, null);
    }
  }

  @Override
  public Model fit(Block rows, int seed, double size) {
    return fitOnline(rows, seed);
  }

  @Override
  public OnlineModel fitOnline(Block rows, int seed) {
    Repeater model = new Repeater();
    model.learn(rows, null);
    return model;
  }
}
