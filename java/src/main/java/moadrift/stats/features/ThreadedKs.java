package moadrift.stats.features;

import java.io.Serializable;
import java.util.List;
import moadrift.core.Block;
import moadrift.core.Features;
import moadrift.core.Threads;

/** Sliding KS tests of groups of features, each in a thread, which all stop at the same row. */
public final class ThreadedKs implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int FEWEST_ROWS = 8;
  private static final int FIRST_ROWS_AHEAD = 256;

  private record Attempt(SlidingKs group, SlidingKs scout, int row) {}

  private final int window;
  private final int width;
  private List<SlidingKs> groups;
  private int ahead = FIRST_ROWS_AHEAD;

  public ThreadedKs(int window, int width, int threads) {
    this.window = window;
    this.width = width;
    groups = new Features(0, width).groups(threads).stream()
        .map(features -> new SlidingKs(window, features)).toList();
  }

  /** Slides until some distance exceeds its threshold; returns that row of the block, or -1. */
  public int slide(Block block) {
    if (groups.size() == 1) {
      return groups.get(0).slide(block);
    }
    for (int done = 0; done < block.size();) {
      boolean few = block.size() - done < FEWEST_ROWS;
      Block part = block.skip(done).head(few ? 1 : ahead);
      int row = few ? groups.stream().mapToInt(group -> group.slide(part)).max().orElseThrow()
          : tryAhead(part);
      ahead = row >= 0 ? FIRST_ROWS_AHEAD : Math.min(2 * ahead, 1 << 20);
      if (row >= 0) {
        return done + row;
      }
      done += part.size();
    }
    return -1;
  }

  public long rowsAsleep() {
    return groups.stream().mapToLong(SlidingKs::rowsAsleep).min().orElseThrow();
  }

  public double[] distances() {
    return Threads.joined(SlidingKs::distances, groups);
  }

  /** The window's rows, oldest first. */
  public Block window() {
    double[] values = new double[window * width];
    groups.forEach(group -> group.copyWindow(values, width));
    return Block.of(values, width);
  }

  public void takeReference(Block rows) {
    Threads.sideBySide(group -> {
      group.takeReference(rows);
      return group;
    }, groups);
  }

  public void watch(double[] thresholds) {
    groups.forEach(group -> group.watch(thresholds));
  }

  /** Copies go ahead. For one that passes another's alarm, the original follows up to it. */
  private int tryAhead(Block rows) {
    List<Attempt> attempts = Threads.sideBySide(group -> {
      SlidingKs scout = new SlidingKs(group);
      return new Attempt(group, scout, scout.slide(rows));
    }, groups);
    int first = attempts.stream().mapToInt(Attempt::row).filter(row -> row >= 0).min().orElse(-1);
    groups = Threads.sideBySide(attempt -> {
      if (attempt.row() == first) {
        return attempt.scout();
      }
      attempt.group().slide(rows.head(first + 1));
      return attempt.group();
    }, attempts);
    return first;
  }
}
