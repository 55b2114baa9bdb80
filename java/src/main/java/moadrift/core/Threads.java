package moadrift.core;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;

/** Shares work among threads. */
public final class Threads {
  public static final int MOST = 256;

  private static final ExecutorService POOL = Executors.newCachedThreadPool(work -> {
    Thread thread = new Thread(work, "moadrift");
    thread.setDaemon(true);
    return thread;
  });

  private Threads() {}

  /** Each item gets a thread. The first gets the caller's. */
  public static <T, R> List<R> sideBySide(Function<T, R> work, List<T> items) {
    List<CompletableFuture<R>> others = new ArrayList<>();
    for (T item : items.subList(1, items.size())) {
      others.add(CompletableFuture.supplyAsync(() -> work.apply(item), POOL));
    }
    List<R> results = new ArrayList<>();
    results.add(work.apply(items.get(0)));
    others.forEach(other -> results.add(other.join()));
    return results;
  }

  /** As {@link #sideBySide}, with the results laid end to end. */
  public static <T> double[] joined(Function<T, double[]> work, List<T> items) {
    return items.size() == 1 ? work.apply(items.get(0))
        : sideBySide(work, items).stream().flatMapToDouble(Arrays::stream).toArray();
  }
}
