package moadrift.pipeline;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import moadrift.core.Alarm;
import moadrift.core.Block;
import moadrift.core.Detector;
import moadrift.core.Needs;
import moadrift.core.Setting;

/** Raises the alarms that an offline method found in a first pass over the same stream. */
public final class Replay implements Detector {
  private static final long serialVersionUID = 1L;

  private final Deque<Alarm> alarms;

  /** Their rows count from the stream's first. */
  public Replay(List<Alarm> alarms) {
    this.alarms = new ArrayDeque<>(alarms);
  }

  @Override
  public Needs needs() {
    return Needs.NOTHING;
  }

  @Override
  public void start(Setting setting) {}

  @Override
  public Alarm scan(Block block) {
    boolean due = !alarms.isEmpty() && alarms.peek().row() < block.first() + block.size();
    return due ? alarms.remove().after(-block.first()) : null;
  }
}
