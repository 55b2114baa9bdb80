package moadrift.loop;

import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import moadrift.core.InputException;

/**
 * The open requests of live use, whose labels are handed in late, in any order or never.
 * Labels that nobody asked for are passed on too.
 *
 * <p>A request is answered when all its labels are in. So that a few stragglers hold nothing up, it
 * is also answered once before that, when half of the rows that it added to the list are in.
 */
public final class LabelQueue implements Labeller {
  private static final long serialVersionUID = 1L;

  /** A requested row. */
  private static final class Slot implements Serializable {
    private static final long serialVersionUID = 1L;
    private double label = Double.NaN;
    private boolean open = true;
    private long askedAt;
  }

  private static final class Request implements Serializable {
    private static final long serialVersionUID = 1L;
    private final List<Slot> slots = new ArrayList<>();
    private final List<Slot> added = new ArrayList<>();
    private long[] rows;
    private long askedAt;
    private boolean halfAnswered;

    Labels answer(boolean last) {
      return new Labels(rows, slots.stream().mapToDouble(slot -> slot.label).toArray(), last);
    }
  }

  private final int patience;
  /** In the order in which they were last asked for. */
  private final Map<Long, Slot> slots = new LinkedHashMap<>();
  private final Deque<Request> requests = new ArrayDeque<>();
  private final Deque<Labels> answers = new ArrayDeque<>();
  private final List<Long> unannounced = new ArrayList<>();
  private double[] trainingLabels;
  private int reach;
  private long now;
  /** Of the latest push. Users learn of its requests at its end, so patience starts there. */
  private long pushStart;
  private long pushEnd;
  private long requested;

  /** A request is given up after {@code patience} further rows, which keeps memory flat. */
  public LabelQueue(int patience) {
    this.patience = patience;
  }

  @Override
  public boolean late() {
    return true;
  }

  @Override
  public void start(double[] labels, int pipelineReach) {
    trainingLabels = labels;
    reach = pipelineReach;
    now = labels.length;
  }

  @Override
  public long expect(int rows) {
    pushStart = now;
    pushEnd = now + rows;
    return pushStart - patience;
  }

  @Override
  public void reveal(double[] labels) {
    now += labels.length;
    while (!requests.isEmpty() && now - requests.peek().askedAt > patience) {
      // The few labels that it may have got must not become a whole training set.
      long[] rows = requests.remove().rows;
      answers.add(new Labels(rows, Arrays.stream(rows).mapToDouble(row -> Double.NaN).toArray(),
          true));
    }
    // Within the pipeline's reach a row may be requested again, and must not count twice.
    for (var oldest = slots.values().iterator();
        oldest.hasNext() && now - oldest.next().askedAt > (long) patience + reach;) {
      oldest.remove();
    }
  }

  @Override
  public void request(long[] rows) {
    Request request = new Request();
    request.rows = rows;
    request.askedAt = Math.max(now, pushEnd);
    for (long row : rows) {
      Slot slot = slots.remove(row);
      if (slot == null) {
        slot = new Slot();
        if (row < trainingLabels.length) {
          slot.label = trainingLabels[(int) row];
          slot.open = false;
        } else {
          request.added.add(slot);
          unannounced.add(row);
          requested++;
        }
      }
      slot.askedAt = request.askedAt;
      slots.put(row, slot);
      request.slots.add(slot);
    }
    if (!settle(request)) {
      requests.add(request);
    }
  }

  /**
   * Takes labels, of which NaN says that none will come. If one is refused, none is taken.
   *
   * @return the rows whose labels came too late to be used
   */
  public long[] give(long[] rows, double[] labels) {
    Map<Long, Double> given = new TreeMap<>();
    for (int i = 0; i < rows.length; i++) {
      check(rows[i], labels[i], given.put(rows[i], labels[i]));
    }
    long[] offered = given.keySet().stream()
        .filter(row -> !slots.containsKey(row) && !given.get(row).isNaN())
        .filter(row -> row >= pushStart - patience).mapToLong(row -> row).toArray();
    for (long row : offered) {
      slots.put(row, new Slot());
      slots.get(row).askedAt = now;
    }
    given.forEach((row, label) -> {
      if (isCurrent(slots.get(row))) {
        slots.get(row).label = label;
        slots.get(row).open = false;
      }
    });
    requests.removeIf(this::settle);
    if (offered.length > 0) {
      double[] values = Arrays.stream(offered).mapToDouble(given::get).toArray();
      answers.add(new Labels(offered, values, true, true));
    }
    return Arrays.stream(rows).filter(row -> !isCurrent(slots.get(row)) && !given.get(row).isNaN())
        .toArray();
  }

  private void check(long row, double label, Double inSameCall) {
    Slot slot = slots.get(row);
    if (row < trainingLabels.length || row >= now) {
      throw new InputException("row %d: expected a row that was pushed, found %s."
          + " No label of this call was taken", row,
          row >= now ? "one that has not been pushed" : "a training row");
    }
    Double earlier = slot != null && !slot.open ? Double.valueOf(slot.label) : inSameCall;
    if (earlier != null && !earlier.equals(label)) {
      throw new InputException("row %d: expected one label, found a second that differs."
          + " No label of this call was taken", row);
    }
  }

  private boolean isCurrent(Slot slot) {
    return slot != null && now - slot.askedAt <= patience;
  }

  /** Answers the request if enough labels are in; true if it is done with. */
  private boolean settle(Request request) {
    boolean whole = request.slots.stream().noneMatch(slot -> slot.open);
    if (whole || !request.halfAnswered && 2 * request.added.stream()
        .filter(slot -> !slot.open).count() >= Math.max(1, request.added.size())) {
      request.halfAnswered = true;
      answers.add(request.answer(whole));
    }
    return whole;
  }

  @Override
  public long[] announce() {
    long[] rows = unannounced.stream().mapToLong(row -> row).toArray();
    unannounced.clear();
    return rows;
  }

  /** The rows whose labels are still wanted. */
  public long[] pending() {
    return slots.entrySet().stream().filter(x -> x.getValue().open && isCurrent(x.getValue()))
        .mapToLong(Map.Entry::getKey).sorted().toArray();
  }

  @Override
  public int rowsToNextAnswer() {
    long untilGivenUp = requests.isEmpty() ? Long.MAX_VALUE
        : requests.peek().askedAt + patience + 1 - now;
    return (int) Math.min(Integer.MAX_VALUE, untilGivenUp);
  }

  @Override
  public Labels nextAnswer() {
    return answers.poll();
  }

  @Override
  public long requested() {
    return requested;
  }
}
