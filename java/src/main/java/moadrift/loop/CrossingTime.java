package moadrift.loop;

import java.util.function.Supplier;

/**
 * This thread's nanoseconds between the languages. A caller adds the whole length of its call and
 * the callee takes off the length of its work, so calls may nest.
 */
public final class CrossingTime {
  private static final ThreadLocal<long[]> NANOS = ThreadLocal.withInitial(() -> new long[1]);

  private CrossingTime() {}

  public static long total() {
    return NANOS.get()[0];
  }

  public static void add(long nanos) {
    NANOS.get()[0] += nanos;
  }

  /** Makes a call to Python. */
  public static <T> T call(Supplier<T> call) {
    return timed(call, 1);
  }

  /** Does work that Python called for. */
  public static <T> T work(Supplier<T> work) {
    return timed(work, -1);
  }

  private static <T> T timed(Supplier<T> action, int sign) {
    long start = System.nanoTime();
    T result = action.get();
    add(sign * (System.nanoTime() - start));
    return result;
  }
}
