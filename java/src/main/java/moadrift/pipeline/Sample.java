package moadrift.pipeline;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import moadrift.core.Alarm;
import moadrift.core.Block;
import moadrift.core.Setting;
import moadrift.loop.Labels;
import moadrift.loop.EventSink;

/**
 * The handling of the baseline {@code sampled}. At each tick of its timer, it requests evenly
 * spaced rows of those since the previous tick, and refits on the latest labelled rows.
 */
public final class Sample extends Refitting {
  private static final long serialVersionUID = 1L;
  private static final int MOST_REACH = 1_000_000;

  private final double budget;
  private final List<Block> chosen = new ArrayList<>();
  private final List<Long> chosenRows = new ArrayList<>();
  private final Map<Long, Block> awaited = new HashMap<>();
  private Examples examples;
  private long due = Long.MAX_VALUE;

  public Sample(double budget) {
    this.budget = budget;
  }

  @Override
  public void start(Block training, Setting setting) {
    super.start(training, setting);
    examples = new Examples(window, training);
  }

  @Override
  protected void observe(Block block) {
    for (int i = 0; i < block.size(); i++) {
      long row = rows - block.size() + i;
      if ((long) (budget * (row - window + 1)) > (long) (budget * (row - window))) {
        chosen.add(block.slice(i, i + 1).compact());
        chosenRows.add(row);
      }
    }
    // A slow timer must not make it hold more rows than a refit can use, or reach further back.
    while (!chosenRows.isEmpty() && chosenRows.get(0) < rows - reach()) {
      chosen.remove(0);
      chosenRows.remove(0);
    }
  }

  @Override
  public void alarm(Alarm alarm) {
    due = alarm.row() + 1;
  }

  @Override
  public long due() {
    return due;
  }

  @Override
  public Block act(EventSink events) {
    if (rows < due) {
      return null;
    }
    due = Long.MAX_VALUE;
    if (!chosen.isEmpty()) {
      awaited.put(chosenRows.get(0), Block.join(chosen));
      events.request(chosenRows.stream().mapToLong(row -> row).toArray());
      chosen.clear();
      chosenRows.clear();
    }
    return null;
  }

  @Override
  public Block receive(Labels labels, EventSink events) {
    long key = labels.rows()[0];
    Block asked = labels.last() ? awaited.remove(key) : awaited.get(key);
    boolean news = false;
    for (int i = 0; i < asked.size(); i++) {
      news |= examples.add(asked.slice(i, i + 1).at(labels.rows()[i]), labels.values()[i]);
    }
    return news ? refit(examples.latest(window), events) : null;
  }

  @Override
  public int reach() {
    return (int) Math.min(MOST_REACH, Math.ceil(window / budget));
  }
}
