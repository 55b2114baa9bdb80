package moadrift.loop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import moadrift.loop.Stopwatch.Role;
import org.junit.jupiter.api.Test;

class StopwatchTest {
  @Test
  void chargesCrossingsToTheBridgeAndNotToTheRole() {
    Stopwatch stopwatch = new Stopwatch();
    CrossingTime.add(7_000_000_000L);
    stopwatch.switchTo(Role.DETECT);
    long start = System.nanoTime();
    CrossingTime.add(1000);
    stopwatch.switchTo(Role.IDLE);
    CrossingTime.add(System.nanoTime() - start);
    stopwatch.switchTo(Role.IDLE);
    assertEquals(1e-6, stopwatch.seconds(Role.BRIDGE));
    assertEquals(0, stopwatch.seconds(Role.PREDICT));
  }
}
