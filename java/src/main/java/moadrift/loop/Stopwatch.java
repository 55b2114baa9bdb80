package moadrift.loop;

import java.io.Serializable;

/** Charges wall time to one role at a time, and crossings between languages to none of them. */
public final class Stopwatch implements Serializable {
  private static final long serialVersionUID = 1L;

  /** What the time went on. */
  public enum Role { PREDICT, DETECT, HANDLE, BRIDGE, IDLE }

  private final long[] nanos = new long[Role.values().length];
  private Role role = Role.IDLE;
  private long since;
  private long crossingSince;

  public void switchTo(Role next) {
    long now = System.nanoTime();
    long crossing = CrossingTime.total();
    if (role != Role.IDLE) {
      nanos[role.ordinal()] += now - since - (crossing - crossingSince);
      nanos[Role.BRIDGE.ordinal()] += crossing - crossingSince;
    }
    role = next;
    since = now;
    crossingSince = crossing;
  }

  public double seconds(Role of) {
    return nanos[of.ordinal()] / 1e9;
  }
}
