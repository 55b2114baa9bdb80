package moadrift.pipeline;

import java.util.TreeMap;
import moadrift.core.Alarm;
import moadrift.core.Block;
import moadrift.core.Model;
import moadrift.core.Setting;
import moadrift.loop.EventSink;
import moadrift.loop.Labels;

/**
 * On an alarm, refits on the latest rows, as many as the model was first trained on. Responses are
 * at least a cool-down apart; the alarms inside that gap share one at its end.
 *
 * <p>Where the alarm says when the change began, it takes only the rows since then, and again each
 * time that their number has doubled, until the window is full. The old model serves until a model
 * of those few rows has beaten it on held-out ones.
 */
public class Replace extends Refitting {
  private static final long serialVersionUID = 1L;

  /** Fewer rows than this could neither teach a model nor test one. */
  private static final int LEAST_ROWS = 32;
  private static final long NEVER = Long.MAX_VALUE;

  private final int cooldown;
  /** The requested rows, by the last of them. */
  private final TreeMap<Long, Block> awaited = new TreeMap<>();
  private RecentRows recent;
  private long coolUntil;
  private long due = NEVER;
  /** The row at which the latest change began; 0 if its alarm did not say. */
  private long changeStart;
  /** The first of the model's training rows. */
  private long trainedFrom;

  public Replace(int cooldown) {
    this.cooldown = cooldown;
  }

  @Override
  public void start(Block training, Setting setting) {
    super.start(training, setting);
    recent = new RecentRows(window);
    observe(training.features());
  }

  @Override
  protected final void observe(Block features) {
    recent.add(features);
  }

  @Override
  public void alarm(Alarm alarm) {
    changeStart = alarm.start() == null ? 0 : Math.max(changeStart, alarm.start());
    schedule(Math.max(alarm.row() + 1, changeStart + Math.min(LEAST_ROWS, window)));
  }

  /** Has it respond when so many rows have passed, or after the cool-down. */
  protected final void schedule(long row) {
    due = Math.min(due, Math.max(row, coolUntil));
  }

  @Override
  public final long due() {
    return due;
  }

  @Override
  public final Block act(EventSink events) {
    if (rows < due) {
      return null;
    }
    due = NEVER;
    coolUntil = rows + cooldown;
    return respond(events);
  }

  /** Requests the labels of the rows to refit on, and returns as {@link #act} does. */
  protected Block respond(EventSink events) {
    int size = (int) Math.min(window, Math.max(LEAST_ROWS, rows - changeStart));
    awaited.put(rows - 1, recent(size));
    events.request(rows - size, rows);
    if (size < window) {
      due = rows + Math.min(size, window - size);
    }
    return null;
  }

  @Override
  public Block receive(Labels labels, EventSink events) {
    long last = labels.rows()[labels.rows().length - 1];
    Block asked = labels.last() ? awaited.remove(last) : awaited.get(last);
    Block training = asked == null ? null : asked.withLabels(labels.values());
    if (training == null || training.classes().length == 0) {
      return null;
    }
    boolean trusted = training.size() == window || training.first() == trainedFrom;
    if (!(trusted || beatsModel(training.labelled())) || refit(training, events) == null) {
      return null;
    }
    trainedFrom = training.first();
    // Labels that come out of order must not bring back an older model.
    awaited.headMap(last).clear();
    return training;
  }

  /**
   * Whether a model of the first half of the rows predicts the second half better than the present
   * one does, by more than a standard error (for classes, McNemar's test).
   */
  private boolean beatsModel(Block labelled) {
    int half = labelled.size() / 2;
    Model challenger =
        half == 0 ? null : setting.learner().refit(labelled.head(half), setting.seed(), 1);
    if (challenger == null) {
      return false;
    }
    Block heldOut = labelled.skip(half);
    double[] challenging = challenger.predict(heldOut.features(), false).predictions();
    challenger.release();
    double[] present = peek(heldOut.features());
    double lead = 0;
    double squares = 0;
    for (int row = 0; row < heldOut.size(); row++) {
      double label = heldOut.labels()[row];
      double gain = loss(label, present[row]) - loss(label, challenging[row]);
      lead += gain;
      squares += gain * gain;
    }
    return lead > Math.sqrt(squares);
  }

  private double loss(double label, double prediction) {
    double error = Math.abs(label - prediction);
    return setting.learner().regresses() ? error : Math.signum(error);
  }

  protected final Block recent(int size) {
    return recent.latest(size);
  }

  @Override
  public final int reach() {
    return window;
  }
}
