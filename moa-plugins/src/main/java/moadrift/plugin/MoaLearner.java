package moadrift.plugin;

import com.github.javacliparser.IntOption;
import java.util.Arrays;
import moa.classifiers.Classifier;
import moa.classifiers.MultiClassClassifier;
import moa.classifiers.Regressor;
import moadrift.core.Block;
import moadrift.core.InputException;
import moadrift.core.Learner;

/** Fits fresh copies of a MOA classifier. */
public final class MoaLearner implements Learner {
  private static final long serialVersionUID = 1L;

  private final Classifier prototype;
  private final boolean[] nominal;

  /** Features beyond the {@code nominal} flags are numeric. */
  public MoaLearner(Classifier prototype, boolean[] nominal) {
    if (!(prototype instanceof MultiClassClassifier) && prototype instanceof Regressor) {
      throw new InputException(
          "expected a classifier, found the regressor %s", prototype.getClass().getName());
    }
    this.prototype = prototype;
    this.nominal = nominal;
  }

  public String name() {
    return prototype.getClass().getName();
  }

  @Override
  public MoaModel fit(Block rows, int seed, double size) {
    Classifier classifier = prototype.copy();
    if (classifier.getOptions().getOption("ensembleSize") instanceof IntOption members) {
      members.setValue(Math.max(members.getMinValue(), (int) Math.ceil(size * members.getValue())));
    }
    classifier.setRandomSeed(seed);
    classifier.prepareForUse();
    classifier.resetLearning();
    MoaModel model = new MoaModel(classifier, rows, Arrays.copyOf(nominal, rows.width()));
    model.train(rows);
    return model;
  }
}
