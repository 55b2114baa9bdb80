package moadrift.pipeline;

import java.io.Serializable;
import moadrift.stats.Rng;

/**
 * Chooses the rows that a learning model gets a label for, at random or by the variable uncertainty
 * with randomisation of Zliobaite et al. (2014). The budget holds at every point of the stream.
 */
public final class ActiveLearning implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final double STEP = 0.01;

  private final double budget;
  private final boolean byUncertainty;
  private final Rng rng;
  private double threshold = 1;
  private long rows;
  private long spent;

  public ActiveLearning(double budget, boolean byUncertainty, int seed) {
    this.budget = budget;
    this.byUncertainty = byUncertainty;
    rng = new Rng(seed);
  }

  boolean byUncertainty() {
    return byUncertainty;
  }

  /** Decides on the next row, whose likeliest class has this probability. */
  boolean wants(double confidence) {
    boolean affordable = spent + 1 <= budget * ++rows;
    boolean wanted =
        affordable && (byUncertainty ? isDoubtful(confidence) : rng.uniform() < budget);
    spent += wanted ? 1 : 0;
    return wanted;
  }

  private boolean isDoubtful(double confidence) {
    double normal = Math.sqrt(2 * rng.exponential()) * Math.cos(2 * Math.PI * rng.uniform());
    boolean doubtful = confidence < threshold * (1 + normal);
    threshold *= doubtful ? 1 - STEP : 1 + STEP;
    return doubtful;
  }
}
