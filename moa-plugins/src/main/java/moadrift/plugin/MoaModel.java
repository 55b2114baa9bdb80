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

/** A MOA model that knows the classes and the nominal values of its first training rows. */
public final class MoaModel implements OnlineLearner.OnlineModel {
  private static final long serialVersionUID = 1L;

  private final Classifier classifier;
  private final double[] classes;
  private final double[] valueLimits;
  private final InstancesHeader header;

  MoaModel(Classifier classifier, Block rows, boolean[] nominal, boolean regresses) {
    this.classifier = classifier;
    classes = regresses ? new double[0] : rows.classes();
    valueLimits = new double[rows.width()];
    List<Attribute> attributes = new ArrayList<>();
    for (int feature = 0; feature < rows.width(); feature++) {
      int values = nominal[feature] ? nominalValues(rows, feature) : 0;
      valueLimits[feature] = nominal[feature] ? values : Double.POSITIVE_INFINITY;
      attributes.add(nominal[feature]
          ? new Attribute("x" + feature, numbered(values)) : new Attribute("x" + feature));
    }
    attributes.add(regresses
        ? new Attribute("target") : new Attribute("class", numbered(Math.max(2, classes.length))));
    header = new InstancesHeader(new Instances("rows", attributes, 0));
    header.setClassIndex(rows.width());
    classifier.setModelContext(header);
  }

  @Override
  public void learn(Block rows, double[] weights) {
    int[] classIndices = rows.classIndices(classes);
    for (int row = 0; row < rows.size(); row++) {
      Heartbeat.everyFewRows(row);
      Instance instance = instance(rows, row, regresses() ? rows.labels()[row] : classIndices[row]);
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
  public Block predict(Block rows, boolean withConfidence) {
    return forecast(rows).onto(rows, withConfidence);
  }

  @Override
  public Forecast forecast(Block rows) {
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
