package moadrift.stats.multiscale;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import moadrift.stats.Order;

/**
 * Maps each category to the indicator score that counts it.
 *
 * <p>The commonest categories have an indicator each, and the others share four. Only counts and
 * the order of first appearance decide, so codes can be anything. A feature's sorted {@code codes}
 * begin at its {@code starts}. By indicator, {@code owners} has its feature, and {@code named} its
 * category or NaN.
 */
final class Categories implements Serializable {
  private static final long serialVersionUID = 1L;

  private static final int MOST_OWN = 12;
  private static final int LEAST_COUNT = 10;
  private static final int POOLS = 4;
  private static final int SEGMENTS = 256;

  final int[] features;
  final int[] owners;
  final double[] named;
  private final double[] codes;
  private final int[] starts;
  private final int[] indicators;

  /** Left out in turn, the reference's short stretches show how often categories are new. */
  private final int[] heldOut;

  private static final class Seen {
    private double code;
    private int count;
    private long firstSegment;
    private long lastSegment;
    private int indicator = -1;
  }

  Categories(double[][] reference, int[] features) {
    this.features = features;
    starts = new int[features.length + 1];
    List<Seen> all = new ArrayList<>();
    List<Integer> owning = new ArrayList<>();
    List<Double> naming = new ArrayList<>();
    for (int place = 0; place < features.length; place++) {
      List<Seen> seen = counted(Vectors.measured(reference, features[place]));
      for (Seen own : seen.stream().filter(each -> each.count >= LEAST_COUNT)
          .sorted(Comparator.comparingInt(each -> -each.count)).limit(MOST_OWN).toList()) {
        own.indicator = naming.size();
        naming.add(own.code);
      }
      List<Seen> rare = seen.stream().filter(each -> each.indicator < 0).toList();
      for (int i = 0; i < rare.size(); i++) {
        rare.get(i).indicator = naming.size() + i % POOLS;
      }
      rare.stream().limit(POOLS).forEach(each -> naming.add(Double.NaN));
      while (owning.size() < naming.size()) {
        owning.add(features[place]);
      }
      seen.stream().sorted(Comparator.comparingDouble(each -> each.code)).forEach(all::add);
      starts[place + 1] = all.size();
    }
    owners = owning.stream().mapToInt(feature -> feature).toArray();
    named = naming.stream().mapToDouble(code -> code).toArray();
    codes = all.stream().mapToDouble(each -> each.code).toArray();
    indicators = all.stream().mapToInt(each -> each.indicator).toArray();
    heldOut = all.stream()
        .mapToInt(each -> each.firstSegment == each.lastSegment ? -1 : each.indicator).toArray();
  }

  /** Gives the categories in their order of first appearance. */
  private static List<Seen> counted(double[] values) {
    Map<Double, Seen> seen = new LinkedHashMap<>();
    for (int row = 0; row < values.length; row++) {
      Seen category = seen.computeIfAbsent(values[row] + 0.0, code -> new Seen());
      category.code = values[row] + 0.0;
      category.lastSegment = (long) row * SEGMENTS / values.length;
      if (category.count++ == 0) {
        category.firstSegment = category.lastSegment;
      }
    }
    return List.copyOf(seen.values());
  }

  /** Gives the code's index among {@code codes}, or a negative number if it is unseen. */
  int find(int place, double code) {
    return Arrays.binarySearch(codes, starts[place], starts[place + 1], code + 0.0);
  }

  /** Sets the indicator of each of the row's categories, or else that of an unseen one. */
  void score(double[] row, boolean ofReference, int[] kindStarts, double[] scores) {
    int[] chosen = ofReference ? heldOut : indicators;
    for (int place = 0; place < features.length; place++) {
      double value = row[features[place]];
      if (Order.isMeasured(value)) {
        int at = find(place, value);
        int indicator = at < 0 ? -1 : chosen[at];
        scores[indicator < 0
            ? kindStarts[Kinds.UNSEEN] + place : kindStarts[Kinds.CATEGORY] + indicator] = 1;
      }
    }
  }
}
