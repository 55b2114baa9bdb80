package moadrift.stats.series;

import java.io.Serializable;
import java.util.Arrays;
import moadrift.core.Alarm;

/**
 * One EDDM (Baena-Garcia et al., 2006) for each member of an ensemble. Each watches the mean plus
 * two deviations of the gaps between its member's errors, as a share of the highest so far.
 */
public final class Eddms implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int LEAST_ROWS = 30;
  private static final int LEAST_ERRORS = 30;
  private static final int LEAST_WARNINGS = 5;

  /** What a member's row meant. A warning's first error starts its buffer afresh. */
  public static final byte CALM = 0;
  public static final byte FIRST_WARNING = 1;
  public static final byte WARNING = 2;

  private static final class Member implements Serializable {
    private static final long serialVersionUID = 1L;
    private long errors;
    private long lastError;
    private long warnings;
    private double mean;
    private double squares;
    private double highest;
  }

  private final Member[] members;
  private final double warning;
  private final double drift;
  private final int settling;
  private long rows;
  private int drifted;

  /** The highest level counts only from the error numbered {@code settling}. */
  public Eddms(int size, double warning, double drift, int settling) {
    members = new Member[size];
    Arrays.setAll(members, member -> new Member());
    this.warning = warning;
    this.drift = drift;
    this.settling = settling;
  }

  /** The last member at drift level in the latest alarm. */
  public int drifted() {
    return drifted;
  }

  /** Consumes rows up to the first drift, and marks the warnings by member and row. */
  public Alarm scan(double[][] votes, double[] labels, byte[][] marks) {
    Alarm alarm = null;
    for (int row = 0; row < labels.length && alarm == null; row++) {
      rows++;
      for (int j = 0; j < members.length; j++) {
        if (votes[j][row] != labels[row]) {
          double level = levelAfterError(members[j]);
          members[j].warnings = level < warning ? members[j].warnings + 1 : 0;
          marks[j][row] = (byte) Math.min(WARNING, members[j].warnings);
          if (level < drift && members[j].warnings >= LEAST_WARNINGS) {
            alarm = new Alarm(row, level, drift);
            drifted = j;
          }
        }
      }
    }
    return alarm;
  }

  private double levelAfterError(Member member) {
    double gap = rows - member.lastError;
    double oldMean = member.mean;
    member.lastError = rows;
    member.errors++;
    member.mean += (gap - oldMean) / member.errors;
    member.squares += (gap - member.mean) * (gap - oldMean);
    double reach = member.mean + 2 * Math.sqrt(member.squares / member.errors);
    if (reach > member.highest) {
      member.highest = rows >= LEAST_ROWS && member.errors >= settling ? reach : member.highest;
      return 1;
    }
    return member.errors > LEAST_ERRORS ? reach / member.highest : 1;
  }
}
