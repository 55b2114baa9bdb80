package moadrift.stats;

import java.io.Serializable;

/** The latest {@code kept} of the rows that were added. */
public final class LatestRows implements Serializable {
  private static final long serialVersionUID = 1L;

  private final double[][] ring;
  private int next;

  public LatestRows(int kept) {
    ring = new double[kept][];
  }

  public static LatestRows of(double[][] rows) {
    LatestRows all = new LatestRows(rows.length);
    System.arraycopy(rows, 0, all.ring, 0, rows.length);
    return all;
  }

  /** Returns the row that it drops, or null while there is room. */
  public double[] add(double[] row) {
    double[] dropped = ring[next];
    ring[next] = row;
    next = next + 1 == ring.length ? 0 : next + 1;
    return dropped;
  }

  public double[][] latest(int count) {
    double[][] rows = new double[count][];
    int wrapped = Math.max(0, count - next);
    System.arraycopy(ring, ring.length - wrapped, rows, 0, wrapped);
    System.arraycopy(ring, next + wrapped - count, rows, wrapped, count - wrapped);
    return rows;
  }
}
