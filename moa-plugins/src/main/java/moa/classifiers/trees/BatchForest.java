package moa.classifiers.trees;

import com.github.javacliparser.IntOption;
import com.yahoo.labs.samoa.instances.Instance;
import com.yahoo.labs.samoa.instances.SamoaToWekaInstanceConverter;
import moa.capabilities.Capability;
import moa.capabilities.ImmutableCapabilities;
import moa.classifiers.AbstractClassifier;
import moa.classifiers.MultiClassClassifier;
import moa.core.Measurement;
import moadrift.plugin.BatchFitted;
import weka.classifiers.trees.RandomForest;

/** Weka's random forest, for MOA's window and tasks, which have no scikit-learn. */
public class BatchForest extends AbstractClassifier implements MultiClassClassifier, BatchFitted {
  private static final long serialVersionUID = 1L;

  /** Where it is asked and taught in turns, as in stock tasks, it refits after this many rows. */
  private static final int REFIT_ROWS = 500;

  public IntOption ensembleSizeOption =
      new IntOption("ensembleSize", 's', "The number of trees.", 30, 1, 10_000);

  private SamoaToWekaInstanceConverter converter;
  private weka.core.Instances waiting;
  private RandomForest forest;

  @Override
  public String getPurposeString() {
    return "A random forest that is fitted on a batch of rows at once, which suits a frozen model.";
  }

  @Override
  public ImmutableCapabilities defineImmutableCapabilities() {
    return new ImmutableCapabilities(Capability.VIEW_STANDARD, Capability.VIEW_LITE);
  }

  @Override
  public boolean isRandomizable() {
    return true;
  }

  @Override
  public void resetLearningImpl() {
    converter = new SamoaToWekaInstanceConverter();
    waiting = null;
    forest = null;
  }

  @Override
  public void trainOnInstanceImpl(Instance instance) {
    weka.core.Instance row = converter.wekaInstance(instance);
    if (waiting == null) {
      waiting = new weka.core.Instances(row.dataset(), 0);
    }
    waiting.add(row);
  }

  @Override
  public void fit() {
    forest = new RandomForest();
    forest.setNumIterations(ensembleSizeOption.getValue());
    forest.setSeed(randomSeed);
    forest.setNumFeatures((int) Math.sqrt(waiting.numAttributes() - 1));
    forest.setDoNotCheckCapabilities(true);
    try {
      forest.buildClassifier(waiting);
    } catch (Exception failure) {
      throw new IllegalStateException("Weka could not fit its forest", failure);
    }
    waiting = null;
  }

  @Override
  public double[] getVotesForInstance(Instance instance) {
    if (waiting != null && waiting.size() >= REFIT_ROWS) {
      fit();
    }
    try {
      return forest == null ? new double[instance.numClasses()]
          : forest.distributionForInstance(converter.wekaInstance(instance));
    } catch (Exception failure) {
      throw new IllegalStateException("Weka's forest could not predict", failure);
    }
  }

  @Override
  protected Measurement[] getModelMeasurementsImpl() {
    return new Measurement[0];
  }

  @Override
  public void getModelDescription(StringBuilder out, int indent) {
    out.append("A random forest of ").append(ensembleSizeOption.getValue()).append(" trees");
  }
}
