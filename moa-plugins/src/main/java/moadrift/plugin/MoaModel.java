package moadrift.plugin;

import com.yahoo.labs.samoa.instances.Attribute;
import com.yahoo.labs.samoa.instances.DenseInstance;
import com.yahoo.labs.samoa.instances.Instance;
import com.yahoo.labs.samoa.instances.Instances;
import com.yahoo.labs.samoa.instances.InstancesHeader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import moa.classifiers.Classifier;
import moadrift.core.Block;
import moadrift.core.Forecast;
import moadrift.core.OnlineLearner;
import moadrift.core.Probabilities;

/**
 * A MOA classifier or regressor. It knows the classes and the nominal values of its first training
 * rows, and an open one also those that come later.
 */
public final class MoaModel implements OnlineLearner.OnlineModel {
  private static final long serialVersionUID = 1L;
  private static final int MOST_CODES = 1000;

  private final Classifier classifier;
  private final boolean open;
  private final double[] valueLimits;
  private double[] classes;
  private InstancesHeader header;

  MoaModel(Classifier classifier, Block rows, boolean[] nominal, boolean regresses, boolean open) {
    this.classifier = classifier;
    this.open = open;
    classes = regresses ? new double[0] : rows.classes();
    if (open && !regresses && Arrays.stream(classes).allMatch(MoaModel::isCode)) {
      classes = codesUpTo(classes[classes.length - 1]);
    }
    valueLimits = IntStream.range(0, rows.width())
        .mapToDouble(i -> nominal[i] ? nominalValues(rows, i) : Double.POSITIVE_INFINITY).toArray();
    header = header(regresses);
    classifier.setModelContext(header);
  }

  private InstancesHeader header(boolean regresses) {
    List<Attribute> attributes = new ArrayList<>();
    for (double limit : valueLimits) {
      String name = "x" + attributes.size();
      attributes.add(Double.isFinite(limit)
          ? new Attribute(name, numbered((int) limit)) : new Attribute(name));
    }
    attributes.add(regresses
        ? new Attribute("target") : new Attribute("class", numbered(Math.max(2, classes.length))));
    InstancesHeader made = new InstancesHeader(new Instances("rows", attributes, 0));
    made.setClassIndex(valueLimits.length);
    return made;
  }

  /** Makes room for the rows' nominal values. */
  private void admitValues(Block rows) {
    for (int feature = 0; feature < valueLimits.length; feature++) {
      double limit = valueLimits[feature];
      if (Double.isFinite(limit) && nominalValues(rows, feature) > limit) {
        valueLimits[feature] = nominalValues(rows, feature);
        header = header(regresses());
      }
    }
  }

  /** A class keeps its own code where it can, since some learners' results depend on that. */
  private int admitClass(double label) {
    for (int i = 0; i < classes.length; i++) {
      if (classes[i] == label) {
        return i;
      }
    }
    boolean byCode = isCode(label) && Arrays.equals(classes, codesUpTo(classes.length - 1));
    classes = byCode ? codesUpTo(label) : Arrays.copyOf(classes, classes.length + 1);
    classes[classes.length - 1] = label;
    header = header(false);
    return classes.length - 1;
  }

  private static boolean isCode(double label) {
    return label >= 0 && label < MOST_CODES;
  }

  private static double[] codesUpTo(double last) {
    return IntStream.rangeClosed(0, (int) last).asDoubleStream().toArray();
  }

  @Override
  public void learn(Block rows, double[] weights) {
    int[] classIndices = open ? null : rows.classIndices(classes);
    if (open) {
      admitValues(rows);
    }
    for (int row = 0; row < rows.size(); row++) {
      Heartbeat.everyFewRows(row);
      double label = rows.labels()[row];
      double target = regresses() ? label : open ? admitClass(label) : classIndices[row];
      Instance instance = instance(rows, row, target);
      instance.setWeight(weights[row]);
      classifier.trainOnInstance(instance);
    }
    if (classifier instanceof BatchFitted gathered) {
      gathered.fit();
    }
  }

  /** Ends the threads that it learnt with, which would keep the process from exiting. */
  void stopThreads() {
    ThreadPools.shutDown(classifier);
  }

  @Override
  public void release() {
    if (open) {
      stopThreads();
    }
  }

  @Override
  public Block predict(Block rows, boolean withConfidence) {
    return forecast(rows).onto(rows, withConfidence);
  }

  @Override
  public Forecast forecast(Block rows) {
    if (open) {
      admitValues(rows);
    }
    double[] predictions = new double[rows.size()];
    double[][] shares = new double[rows.size()][classes.length];
    for (int row = 0; row < rows.size(); row++) {
      double[] votes = votes(rows, row);
      predictions[row] = regresses() ? votes[0] : classes[likeliest(votes, shares[row])];
    }
    return new Forecast(predictions, new Probabilities(classes, shares));
  }

  /** Also writes each class's share. Votes can underflow, overflow or be NaN, which say nothing. */
  private static int likeliest(double[] votes, double[] shares) {
    int best = 0;
    double most = 0;
    double total = 0;
    for (int i = 0; i < shares.length; i++) {
      total += votes[i];
      if (votes[i] > most) {
        best = i;
        most = votes[i];
      }
    }
    for (int i = 0; i < shares.length; i++) {
      shares[i] = most / total > 0 ? votes[i] / total : 1.0 / shares.length;
    }
    return best;
  }

  private boolean regresses() {
    return header.classAttribute().isNumeric();
  }

  private double[] votes(Block rows, int row) {
    Heartbeat.everyFewRows(row);
    double[] votes = classifier.getVotesForInstance(instance(rows, row, Double.NaN));
    return Arrays.copyOf(votes, Math.max(1, classes.length));
  }

  /** Infinite values, and nominal ones that training did not reach, are missing to the model. */
  private Instance instance(Block rows, int row, double target) {
    double[] values = new double[rows.width() + 1];
    for (int feature = 0; feature < rows.width(); feature++) {
      double value = rows.value(row, feature);
      values[feature] = Math.abs(value) < valueLimits[feature] ? value : Double.NaN;
    }
    values[rows.width()] = target;
    Instance instance = new DenseInstance(1, values);
    instance.setDataset(header);
    return instance;
  }

  private static int nominalValues(Block rows, int feature) {
    return 1 + IntStream.range(0, rows.size())
        .map(row -> (int) rows.value(row, feature)).reduce(1, Math::max);
  }

  private static List<String> numbered(int count) {
    return IntStream.range(0, count).mapToObj(Integer::toString).collect(Collectors.toList());
  }
}
