package moadrift.pipeline.budget;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** The votes on one row: for each class that was named, how strongly each voter is for it. */
final class Votes implements Serializable {
  private static final long serialVersionUID = 1L;

  private final int voters;
  private final List<Double> classes = new ArrayList<>();
  private final List<double[]> support = new ArrayList<>();

  Votes(int voters) {
    this.voters = voters;
  }

  void add(int voter, double label, double strength) {
    if (!classes.contains(label)) {
      classes.add(label);
      support.add(new double[voters]);
    }
    support.get(classes.indexOf(label))[voter] += strength;
  }

  int size() {
    return classes.size();
  }

  double label(int place) {
    return classes.get(place);
  }

  double[] support(int place) {
    return support.get(place);
  }
}
