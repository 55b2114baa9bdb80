package moadrift.plugin;

import java.util.concurrent.CancellationException;
import moa.tasks.TaskMonitor;

/** Lets slow work deep inside a task notice that the task was cancelled. */
public final class Heartbeat {
  private static final int ROWS_BETWEEN_CHECKS = 64;
  private static final ThreadLocal<TaskMonitor> MONITOR = new ThreadLocal<>();

  private Heartbeat() {}

  /** Does the work, which throws {@link CancellationException} if the monitor cancels it. */
  public static void under(TaskMonitor monitor, Runnable work) {
    TaskMonitor outer = MONITOR.get();
    MONITOR.set(monitor);
    try {
      work.run();
    } finally {
      MONITOR.set(outer);
    }
  }

  public static void check() {
    TaskMonitor monitor = MONITOR.get();
    if (monitor != null && monitor.taskShouldAbort()) {
      throw new CancellationException();
    }
  }

  static void everyFewRows(int row) {
    if ((row + 1) % ROWS_BETWEEN_CHECKS == 0) {
      check();
    }
  }
}
