package moadrift.plugin;

import java.util.function.DoubleConsumer;
import moa.tasks.StandardTaskMonitor;
import moadrift.loop.CrossingTime;

/** Reports progress to Python a few times a second, which is also when Python sees Ctrl-C. */
public final class PollingMonitor extends StandardTaskMonitor {
  private static final long INTERVAL_NANOS = 100_000_000L;

  private final DoubleConsumer listener;
  private final Thread owner = Thread.currentThread();
  private long lastPoll = System.nanoTime();

  public PollingMonitor(DoubleConsumer listener) {
    this.listener = listener;
  }

  @Override
  public boolean taskShouldAbort() {
    if (System.nanoTime() - lastPoll > INTERVAL_NANOS && Thread.currentThread() == owner) {
      CrossingTime.call(() -> {
        listener.accept(getCurrentActivityFractionComplete());
        return null;
      });
      lastPoll = System.nanoTime();
    }
    return super.taskShouldAbort();
  }
}
