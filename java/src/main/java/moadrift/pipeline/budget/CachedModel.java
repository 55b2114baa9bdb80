package moadrift.pipeline.budget;

import java.io.Serializable;
import moadrift.core.Block;
import moadrift.core.Model;

/** A model that is asked row by row and predicts in blocks, which is far cheaper. */
final class CachedModel implements Serializable {
  private static final long serialVersionUID = 1L;

  private final Model model;
  private final int lookahead;
  private transient Block predicted;

  /** Predictions past its retirement are wasted, so it looks only so many rows ahead. */
  CachedModel(Model model, int lookahead) {
    this.model = model;
    this.lookahead = lookahead;
  }

  Model model() {
    return model;
  }

  /** Votes on the first of the rows. */
  void vote(Block coming, Votes votes, int voter, double share) {
    int row = (int) (coming.first() - predictions(coming).first());
    double confidence = predicted.confidences()[row];
    double strength = Double.isNaN(confidence) ? 1 : confidence;
    votes.add(voter, predicted.predictions()[row], share * strength);
  }

  /** Predictions that include the first of the rows. */
  Block predictions(Block coming) {
    if (predicted == null || predicted.values() != coming.values()
        || coming.first() < predicted.first()
        || coming.first() >= predicted.first() + predicted.size()) {
      predicted = model.predict(coming.head(lookahead), true);
    }
    return predicted;
  }

  void release() {
    model.release();
  }
}
