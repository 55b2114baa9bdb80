package moadrift.core;

import java.io.Serializable;
import java.util.List;
import java.util.stream.LongStream;

/** Consecutive features: those that one thread works on. */
public record Features(int first, int count) implements Serializable {
  /** Handing work to a thread takes about as long as testing this many features. */
  private static final int LEAST = 16;

  public static Features of(Block block) {
    return new Features(0, block.width());
  }

  public List<Features> groups(int threads) {
    long groups = Math.max(1, Math.min(threads, count / LEAST));
    return LongStream.range(0, groups).mapToObj(group -> {
      int from = (int) (group * count / groups);
      return new Features(first + from, (int) ((group + 1) * count / groups) - from);
    }).toList();
  }
}
