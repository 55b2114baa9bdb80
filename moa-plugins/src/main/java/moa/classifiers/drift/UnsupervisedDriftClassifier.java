package moa.classifiers.drift;

import com.yahoo.labs.samoa.instances.Instance;
import moa.capabilities.Capability;
import moa.capabilities.ImmutableCapabilities;
import moa.classifiers.AbstractClassifier;
import moa.classifiers.Classifier;
import moa.classifiers.MultiClassClassifier;
import moa.classifiers.core.driftdetection.RowChangeDetector;
import moa.core.Measurement;
import moa.options.ClassOption;
import moadrift.core.Block;
import moadrift.core.InputException;
import moadrift.core.Learner;
import moadrift.loop.Loop;
import moadrift.plugin.MoaLearner;
import moadrift.plugin.StreamSource;
import moadrift.task.OnErrors;
import moadrift.task.RunOptions;

/**
 * A whole pipeline as a MOA classifier, for stock tasks such as EvaluatePrequential. The task hands
 * over every label, but the pipeline sees only those that it requests.
 */
public class UnsupervisedDriftClassifier extends AbstractClassifier
    implements MultiClassClassifier {
  private static final long serialVersionUID = 1L;

  private final RunOptions run = new RunOptions();

  public ClassOption learnerOption = run.learner;
  public ClassOption detectorOption = run.detector;

  private Loop loop;
  private long detections;

  public UnsupervisedDriftClassifier() {
    run.addLoopOptions(getOptions());
  }

  /** The run that this classifier's options describe, for a task that measures it in blocks. */
  public RunOptions runOptions() {
    run.seed.setValueViaCLIString(randomSeedOption.getValueAsCLIString());
    return run;
  }

  @Override
  public String getPurposeString() {
    return "A frozen model that is refitted when a drift detector, working without labels, alarms.";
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
    if (loop != null) {
      loop.pipeline().release();
      loop = null;
    }
    detections = 0;
  }

  /** MOA would drop a row whose label is missing, but the detector must still watch it. */
  @Override
  public void trainOnInstance(Instance instance) {
    trainingWeightSeenByModel += instance.weight();
    trainOnInstanceImpl(instance);
  }

  @Override
  public void trainOnInstanceImpl(Instance instance) {
    if (loop == null) {
      boolean[] nominal = StreamSource.nominalFeatures(instance.dataset());
      Learner learner = new MoaLearner((Classifier) getPreparedClassOption(learnerOption), nominal);
      RowChangeDetector detector = OnErrors.unlessOurs(getPreparedClassOption(detectorOption));
      if (detector.traits().offline()) {
        throw new InputException("an offline detector needs EvaluateUnsupervisedDrift");
      }
      loop = run.loop(run.pipeline(detector, run.setting(nominal, learner, randomSeed)));
    }
    Block row = features(instance).withLabels(new double[] {instance.classValue()});
    detections += loop.push(row).alarms().size();
  }

  @Override
  public double[] getVotesForInstance(Instance instance) {
    double[] votes = new double[instance.numClasses()];
    if (loop != null && loop.trained()) {
      votes[(int) loop.pipeline().peek(features(instance))[0]] = 1;
    }
    return votes;
  }

  private static Block features(Instance instance) {
    if (!instance.classAttribute().isNominal()) {
      throw new InputException(
          "expected a nominal class, found the numeric '%s'", instance.classAttribute().name());
    }
    double[] values = new double[instance.numAttributes() - 1];
    StreamSource.copyFeatures(instance, instance.classIndex(), values, 0);
    return Block.of(values, values.length);
  }

  @Override
  protected Measurement[] getModelMeasurementsImpl() {
    return new Measurement[] {
      new Measurement("detections", detections),
      new Measurement("refits", loop == null ? 0 : loop.refits()),
      new Measurement("req_labels", loop == null ? Double.NaN : loop.requestedLabels()),
    };
  }

  @Override
  public void getModelDescription(StringBuilder out, int indent) {
    out.append(getOptions().getAsCLIString());
  }
}
