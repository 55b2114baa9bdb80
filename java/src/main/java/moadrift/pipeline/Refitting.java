package moadrift.pipeline;

import java.util.List;
import java.util.Map;
import moadrift.core.Block;
import moadrift.core.Forecast;
import moadrift.core.Model;
import moadrift.core.Setting;
import moadrift.loop.EventSink;

/** A handling with one model, which is frozen until a refit replaces it. */
public abstract class Refitting implements Handling {
  private static final long serialVersionUID = 1L;

  protected Setting setting;
  protected Model model;
  /** The number of training rows, which is also the most that a refit gets. */
  protected int window;
  /** The rows so far, the training rows among them. */
  protected long rows;

  // One pass through the model serves both a detector that watches it and the probabilities.
  private transient boolean keepsForecast;
  private transient Forecast watched;
  private transient long watchedFrom;

  /** Sees rows that have just been predicted. */
  protected abstract void observe(Block features);

  @Override
  public void start(Block training, Setting newSetting) {
    setting = newSetting;
    model = setting.learner().fit(training.labelled(), setting.seed(), 1);
    window = training.size();
    rows = training.size();
  }

  @Override
  public final void expectProbabilities() {
    keepsForecast = true;
  }

  @Override
  public final Block watchedPredictions(Block block, boolean withConfidence) {
    if (keepsForecast) {
      watched = model.forecast(block);
      watchedFrom = block.first();
      if (!withConfidence || watched.probabilities().classes().length > 0) {
        return watched.onto(block, withConfidence);
      }
    }
    return model.predict(block, withConfidence);
  }

  @Override
  public final double[] predict(Block scanned, int from, int to, EventSink events) {
    Block block = scanned.slice(from, to);
    double[] predictions;
    if (events.wantsProbabilities()) {
      int at = (int) (rows - watchedFrom);
      Forecast forecast = block.predictions() != null
          ? watched.slice(at, at + block.size()) : model.forecast(block.features());
      predictions = forecast.predictions();
      events.probabilities(forecast.probabilities());
    } else {
      predictions = block.predictions() != null ? block.predictions() : peek(block);
    }
    rows += block.size();
    observe(block.features());
    return predictions;
  }

  @Override
  public final double[] peek(Block block) {
    return model.predict(block, false).predictions();
  }

  @Override
  public final Map<String, Object> serving() {
    return Map.of("models", List.of(model));
  }

  /** Replaces the model by one of the labelled rows. Returns the rows, or null if it could not. */
  protected final Block refit(Block training, EventSink events) {
    Block labelled = training.labelled();
    Model fresh =
        labelled.size() == 0 ? null : setting.learner().refit(labelled, setting.seed(), 1);
    if (fresh == null) {
      return null;
    }
    release();
    model = fresh;
    events.refitted();
    return training;
  }

  @Override
  public final void release() {
    if (model != null) {
      model.release();
    }
  }
}
