package moadrift.plugin;

import com.github.javacliparser.IntOption;
import java.util.Arrays;
import java.util.stream.DoubleStream;
import moa.classifiers.Classifier;
import moa.classifiers.MultiClassClassifier;
import moa.classifiers.MultiLabelLearner;
import moa.classifiers.Regressor;
import moa.classifiers.trees.HoeffdingTree;
import moadrift.core.Block;
import moadrift.core.InputException;
import moadrift.core.Learner;
import moadrift.core.OnlineLearner;
import moadrift.core.Setting;

/** Fits fresh copies of a MOA classifier or regressor. */
public final class MoaLearner implements Learner, OnlineLearner {
  private static final long serialVersionUID = 1L;

  private final Classifier prototype;
  private final boolean[] nominal;

  /** Features beyond the {@code nominal} flags are numeric. */
  public MoaLearner(Classifier prototype, boolean[] nominal) {
    if (prototype instanceof MultiLabelLearner
        && !(prototype instanceof MultiClassClassifier || prototype instanceof Regressor)) {
      throw new InputException("expected a model of one target, found the multi-target learner %s",
          prototype.getClass().getName());
    }
    this.prototype = prototype;
    this.nominal = nominal;
  }

  /** A setting whose trees are MOA's Hoeffding trees. */
  public static Setting setting(boolean[] nominal, Learner learner, int seed) {
    return new Setting(nominal, learner, new MoaLearner(new HoeffdingTree(), nominal), seed);
  }

  public String name() {
    return prototype.getClass().getName();
  }

  /** One that can do both, such as kNN, classifies. */
  @Override
  public boolean regresses() {
    return prototype instanceof Regressor && !(prototype instanceof MultiClassClassifier);
  }

  @Override
  public MoaModel fit(Block rows, int seed, double size) {
    MoaModel model = untrained(rows, seed, size);
    try {
      model.learn(rows, DoubleStream.generate(() -> 1).limit(rows.size()).toArray());
    } finally {
      model.stopThreads();
    }
    return model;
  }

  @Override
  public MoaModel untrained(Block rows, int seed) {
    return untrained(rows, seed, 1);
  }

  private MoaModel untrained(Block rows, int seed, double size) {
    return new MoaModel(
        fresh(seed, size), rows, Arrays.copyOf(nominal, rows.width()), regresses(), false);
  }

  @Override
  public MoaModel fitOnline(Block rows, int seed) {
    if (prototype instanceof BatchFitted) {
      throw new InputException("the handling incremental needs a model that learns row by row;"
          + " expected one such as trees.HoeffdingTree, found %s", name());
    }
    MoaModel model = new MoaModel(
        fresh(seed, 1), rows, Arrays.copyOf(nominal, rows.width()), regresses(), true);
    model.learn(rows, DoubleStream.generate(() -> 1).limit(rows.size()).toArray());
    return model;
  }

  private Classifier fresh(int seed, double size) {
    Classifier classifier = prototype.copy();
    if (classifier.getOptions().getOption("ensembleSize") instanceof IntOption members) {
      members.setValue(Math.max(members.getMinValue(), (int) Math.ceil(size * members.getValue())));
    }
    classifier.setRandomSeed(seed);
    classifier.prepareForUse();
    classifier.resetLearning();
    return classifier;
  }
}
