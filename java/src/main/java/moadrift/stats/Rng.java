package moadrift.stats;

import java.io.Serializable;
import java.util.Arrays;

/** SplitMix64, which Python's twin repeats bit for bit. */
public final class Rng implements Serializable {
  private static final long serialVersionUID = 1L;

  private long state;

  public Rng(long seed) {
    state = seed;
  }

  /** From 0 up to 1. */
  public double uniform() {
    long bits = state += 0x9E3779B97F4A7C15L;
    bits = (bits ^ bits >>> 30) * 0xBF58476D1CE4E5B9L;
    bits = (bits ^ bits >>> 27) * 0x94D049BB133111EBL;
    return ((bits ^ bits >>> 31) >>> 11) * 0x1p-53;
  }

  public int below(int bound) {
    return (int) (uniform() * bound);
  }

  public double exponential() {
    return -Math.log(1 - uniform());
  }

  /** Draws from the Poisson distribution of mean 1. */
  public double[] poissons(int count) {
    double[] draws = new double[count];
    for (int i = 0; i < count; i++) {
      for (double time = exponential(); time < 1; time += exponential()) {
        draws[i]++;
      }
    }
    return draws;
  }

  /** {@code count} distinct numbers below {@code pool}. */
  public int[] subset(int pool, int count) {
    int[] items = new int[pool];
    for (int i = 0; i < pool; i++) {
      items[i] = i;
    }
    shuffle(items, count);
    return Arrays.copyOf(items, count);
  }

  /** {@code count} numbers below {@code pool}, drawn with replacement. */
  public int[] resample(int pool, int count) {
    int[] picks = new int[count];
    for (int i = 0; i < count; i++) {
      picks[i] = below(pool);
    }
    return picks;
  }

  /** Makes the first {@code count} items a random sample of all, in random order. */
  public void shuffle(int[] items, int count) {
    for (int i = 0; i < count; i++) {
      int other = i + below(items.length - i);
      int item = items[i];
      items[i] = items[other];
      items[other] = item;
    }
  }
}
