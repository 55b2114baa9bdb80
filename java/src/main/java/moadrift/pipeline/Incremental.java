package moadrift.pipeline;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import moadrift.core.Alarm;
import moadrift.core.Block;
import moadrift.core.Forecast;
import moadrift.core.InputException;
import moadrift.core.Learner;
import moadrift.core.OnlineLearner.OnlineModel;
import moadrift.core.Setting;
import moadrift.loop.EventSink;
import moadrift.loop.Labels;

/**
 * Test, then train: the model learns each row as its label arrives.
 *
 * <p>On an alarm, a new model starts from the labelled rows among the latest, as many as it was
 * first trained on, or from those since the change began. Such restarts are a cool-down apart.
 */
public final class Incremental implements Handling {
  private static final long serialVersionUID = 1L;
  private static final long NEVER = Long.MAX_VALUE;
  private static final double[] UNIT_WEIGHT = {1};

  private final Learner learner;
  private final ActiveLearning queries;
  private final int cooldown;
  private final Map<Long, Block> awaited = new HashMap<>();
  private OnlineModel model;
  private Examples examples;
  private int seed;
  private int window;
  private long rows;
  private long due = NEVER;
  private long coolUntil;
  private long changeStart;

  public Incremental(Learner learner, ActiveLearning queries, int cooldown) {
    this.learner = learner;
    this.queries = queries;
    this.cooldown = cooldown;
  }

  @Override
  public void start(Block training, Setting setting) {
    seed = setting.seed();
    window = training.size();
    rows = window;
    examples = new Examples(window, training);
    model = learner.fitOnline(training.labelled(), seed);
    Block first = training.features().head(1);
    if (queries.byUncertainty() && model.forecast(first).probabilities().classes().length == 0) {
      throw new InputException("the query uncertainty needs class probabilities, and the model"
          + " gives none; expected the query random");
    }
  }

  @Override
  public Block watchedPredictions(Block block, boolean withConfidence) {
    return model.predict(block, withConfidence);
  }

  @Override
  public boolean learnsEachRow() {
    return true;
  }

  @Override
  public void alarm(Alarm alarm) {
    changeStart = alarm.start() == null ? 0 : alarm.start();
    due = Math.min(due, Math.max(alarm.row() + 1, coolUntil));
  }

  @Override
  public long due() {
    return due;
  }

  /** Predicts one row, since its label may change the model. */
  @Override
  public double[] predict(Block scanned, int from, int to, EventSink events) {
    Block row = scanned.slice(from, from + 1).features();
    Forecast forecast = model.forecast(row);
    events.probabilities(forecast.probabilities());
    if (queries.wants(queries.byUncertainty() ? forecast.onto(row, true).confidences()[0] : 1)) {
      awaited.put(rows, row.compact().at(rows));
      events.request(rows, rows + 1);
    }
    rows++;
    return forecast.predictions();
  }

  @Override
  public Block act(EventSink events) {
    if (rows < due) {
      return null;
    }
    due = NEVER;
    coolUntil = rows + cooldown;
    Block latest = examples.latest(window);
    examples.forgetBefore(Math.max(changeStart, rows - window));
    model.release();
    model = learner.fitOnline(examples.latest(window), seed);
    events.refitted();
    return latest;
  }

  @Override
  public Block receive(Labels labels, EventSink events) {
    Block row = awaited.remove(labels.rows()[0]);
    if (row != null && !Double.isNaN(labels.values()[0])) {
      examples.add(row, labels.values()[0]);
      model.learn(row.withLabels(labels.values()), UNIT_WEIGHT);
    }
    return null;
  }

  @Override
  public double[] peek(Block block) {
    return model.predict(block, false).predictions();
  }

  @Override
  public Map<String, Object> serving() {
    return Map.of("models", List.of(model));
  }

  @Override
  public int reach() {
    return 1;
  }

  @Override
  public void release() {
    if (model != null) {
      model.release();
    }
  }
}
