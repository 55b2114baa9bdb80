package moadrift.pipeline;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import moadrift.core.Alarm;
import moadrift.core.Block;
import moadrift.loop.Labels;
import moadrift.loop.Outbox;

/**
 * The handling of the baseline {@code sampled}. At each tick of its timer, it requests evenly
 * spaced rows of those since the previous tick, and refits on the latest labelled rows.
 */
public final class Sample implements Handling {
  private static final long serialVersionUID = 1L;
  private static final int MOST_REACH = 1_000_000;

  private final double budget;
  private final List<Block> chosen = new ArrayList<>();
  private final List<Long> chosenRows = new ArrayList<>();
  private final Map<Long, Block> awaited = new HashMap<>();
  private Examples examples;
  private int window;
  private long rows;
  private long due = Long.MAX_VALUE;

  public Sample(double budget) {
    this.budget = budget;
  }

  @Override
  public void start(Block training) {
    window = training.size();
    examples = new Examples(window, training);
  }

  @Override
  public void observe(Block block) {
    int[] picks = IntStream.range(0, block.size())
        .filter(i -> (long) (budget * (rows + i + 1)) > (long) (budget * (rows + i))).toArray();
    for (int pick : picks) {
      chosen.add(block.features().select(new int[] {pick}));
      chosenRows.add(window + rows + pick);
    }
    rows += block.size();
    // A slow timer must not make it hold more rows than a refit can use, or reach further back.
    while (!chosenRows.isEmpty() && chosenRows.get(0) < window + rows - reach()) {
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
  public Block act(Outbox outbox) {
    due = Long.MAX_VALUE;
    if (!chosen.isEmpty()) {
      awaited.put(chosenRows.get(0), Block.join(chosen));
      outbox.request(chosenRows.stream().mapToLong(row -> row).toArray());
      chosen.clear();
      chosenRows.clear();
    }
    return null;
  }

  @Override
  public Block receive(Labels labels) {
    long key = labels.rows()[0];
    Block asked = labels.last() ? awaited.remove(key) : awaited.get(key);
    boolean news = false;
    for (int i = 0; i < asked.size(); i++) {
      news |= examples.add(asked.slice(i, i + 1).at(labels.rows()[i]), labels.values()[i]);
    }
    return news ? examples.latest(window) : null;
  }

  @Override
  public int reach() {
    return (int) Math.min(MOST_REACH, Math.ceil(window / budget));
  }
}
