package moadrift.pipeline;

import java.util.TreeMap;
import moadrift.core.Alarm;
import moadrift.core.Block;
import moadrift.loop.Labels;
import moadrift.loop.Outbox;

/**
 * On an alarm, refits on the latest rows, as many as the model was first trained on. Refits are at
 * least a cool-down apart; the alarms inside that gap share one refit at its end.
 */
public class Replace implements Handling {
  private static final long serialVersionUID = 1L;

  private final int cooldown;
  private final TreeMap<Long, Block> awaited = new TreeMap<>();
  private RecentRows recent;
  private int window;
  private long rows;
  private long coolUntil;
  private long due = Long.MAX_VALUE;

  public Replace(int cooldown) {
    this.cooldown = cooldown;
  }

  @Override
  public void start(Block training) {
    window = training.size();
    recent = new RecentRows(window);
    observe(training);
  }

  @Override
  public void observe(Block block) {
    recent.add(block.features());
    rows += block.size();
  }

  @Override
  public void alarm(Alarm alarm) {
    due = Math.min(due, Math.max(alarm.row() + 1 + delay(), coolUntil));
  }

  /** The rows that it lets pass after an alarm. */
  protected int delay() {
    return 0;
  }

  @Override
  public long due() {
    return due;
  }

  @Override
  public final Block act(Outbox outbox) {
    due = Long.MAX_VALUE;
    coolUntil = rows + cooldown;
    return respond(outbox);
  }

  /** What {@link #act} does, apart from keeping the schedule. */
  protected Block respond(Outbox outbox) {
    awaited.put(rows - window, recent());
    outbox.request(rows - window, rows);
    return null;
  }

  @Override
  public Block receive(Labels labels) {
    long first = labels.rows()[0];
    Block asked = labels.last() ? awaited.remove(first) : awaited.get(first);
    Block training = asked == null ? null : asked.withLabels(labels.values());
    if (training == null || training.classes().length == 0) {
      return null;
    }
    // Labels that come out of order must not bring back an older model.
    awaited.headMap(first).clear();
    return training;
  }

  protected final Block recent() {
    return recent.all();
  }

  @Override
  public int reach() {
    return window;
  }
}
