package moadrift.plugin;

import java.io.Serializable;
import java.util.List;
import moa.classifiers.Classifier;
import moa.classifiers.core.driftdetection.RowChangeDetector;
import moa.options.ClassOption;
import moadrift.core.Detector;
import moadrift.core.Needs;
import moadrift.core.Setting;
import moadrift.loop.Pipeline;
import moadrift.pipeline.AlphaBeta;
import moadrift.pipeline.Handling;
import moadrift.pipeline.Replace;

/** The options that the task and the wrapper classifier share, and the pipeline they describe. */
public final class PipelineOptions implements Serializable {
  private static final long serialVersionUID = 1L;

  public final ClassOption learner = new ClassOption("learner", 'l',
      "The model. It is fitted on the training rows and stays frozen until it is refitted.",
      Classifier.class, "trees.HoeffdingTree");
  public final ClassOption detector = new ClassOption("detector", 'd',
      "The drift detector, or one of the baselines Never and Periodic.",
      RowChangeDetector.class, "IKS");
  public final ParamOption train = ParamOption.whole("train", 't', 500, 1, 100_000_000,
      "Labelled rows to train on at the start, and at each refit.");
  public final ParamOption handling = ParamOption.choice("handling", 'h',
      List.of("replace", "alpha-beta"),
      "On an alarm, refit on the latest rows, or first try the old ones rescaled, with no labels.");
  public final ParamOption cooldown = ParamOption.whole("cooldown", 'c', -1, -1, 1_000_000_000,
      "The least number of rows between refits; -1 means half of the training rows.");

  /** The cool-down in force: baselines keep their own schedule. */
  public int cooldown(Detector method) {
    if (method.needs() == Needs.NOTHING) {
      return 0;
    }
    return cooldown.intValue() < 0 ? train.intValue() / 2 : cooldown.intValue();
  }

  /** Builds a pipeline around a copy of the detector, so that the options can be used again. */
  public Pipeline pipeline(RowChangeDetector prototype, Setting setting) {
    return prototype.copy().pipeline(handling(prototype, setting), setting);
  }

  public Handling handling(Detector method, Setting setting) {
    return handling.is("alpha-beta") && method.needs() != Needs.NOTHING
        ? new AlphaBeta(cooldown(method), setting.nominal()) : new Replace(cooldown(method));
  }
}
