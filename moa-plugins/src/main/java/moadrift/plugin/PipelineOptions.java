package moadrift.plugin;

import com.github.javacliparser.Options;
import java.io.Serializable;
import java.util.List;
import moa.classifiers.Classifier;
import moa.classifiers.core.driftdetection.RowChangeDetector;
import moa.options.ClassOption;
import moadrift.core.Detector;
import moadrift.core.InputException;
import moadrift.core.Learner;
import moadrift.core.Needs;
import moadrift.core.Setting;
import moadrift.core.Threads;
import moadrift.loop.Loop;
import moadrift.loop.Oracle;
import moadrift.loop.Pipeline;
import moadrift.pipeline.AlphaBeta;
import moadrift.pipeline.Handling;
import moadrift.pipeline.Replace;
import moadrift.pipeline.Sample;
import moadrift.pipeline.SimulatedLearner;
import moadrift.pipeline.StandardPipeline;
import moadrift.pipeline.budget.Budget;
import moadrift.pipeline.budget.Part;

/** The options that the task and the wrapper classifier share, and the pipeline they describe. */
public final class PipelineOptions implements Serializable {
  private static final long serialVersionUID = 1L;

  public final ClassOption learner = new ClassOption("learner", 'l',
      "The model. It is fitted on the training rows and stays frozen until it is refitted."
          + " trees.BatchForest is usually the most accurate.",
      Classifier.class, "trees.HoeffdingTree");
  public final ClassOption detector = new ClassOption("detector", 'd',
      "The drift detector, or a baseline: Never, Periodic or Sampled.",
      RowChangeDetector.class, "IKS");
  public final ParamOption train = ParamOption.whole("train", 't', 500, 1, 100_000_000,
      "Labelled rows to train on at the start, and at each refit.");
  public final ParamOption handling = ParamOption.choice("handling", 'h',
      List.of("default", "replace", "alpha-beta", "budget"),
      "On an alarm: refit on the latest rows; first try the old ones rescaled, with no labels; or"
          + " spend labels within a budget. The default is budget for Frugal, and else replace.");
  public final ParamOption cooldown = ParamOption.whole("cooldown", 'c', -1, -1, 1_000_000_000,
      "The least number of rows between refits; -1 means half of the training rows.");
  public final ParamOption budget = ParamOption.real("budget", 'u', 0.1, 0, 1,
      "The largest share of rows whose label the budget handling and Sampled may request.");
  public final ParamOption without = ParamOption.choice("without", 'w', Part.names(),
      "A part of the budget handling to switch off.");
  public final ParamOption labelDelay = ParamOption.whole("label_delay", 'y', 0, 0, 1_000_000_000,
      "Rows that pass between a request for labels and its answer.");
  public final ParamOption threads = ParamOption.whole("threads", 'n', 1, 1, Threads.MOST,
      "Threads among which a detector may share the features. Only times depend on it.");

  /** The options that are plain values, to be set by name. */
  public Options getOptions() {
    Options options = new Options();
    List.of(train, handling, cooldown, budget, without, labelDelay).forEach(options::addOption);
    return options;
  }

  /** The handling in force: baselines keep their own. */
  public String handling(Detector method) {
    return handling.is("default") || method.needs() == Needs.NOTHING
        ? method.traits().handling() : handling.getValueAsCLIString();
  }

  /** The cool-down in force: baselines and the budget handling keep their own schedule. */
  public int cooldown(Detector method) {
    if (method.needs() == Needs.NOTHING || handling(method).equals("budget")) {
      return 0;
    }
    return cooldown.intValue() < 0 ? train.intValue() / 2 : cooldown.intValue();
  }

  public Setting setting(boolean[] nominal, Learner model, int seed) {
    return MoaLearner.setting(nominal, model, seed).withThreads(threads.intValue());
  }

  /** A loop for labelled rows, whose labels are as late as these options say. */
  public Loop loop(Pipeline pipeline) {
    return new Loop(pipeline, train.intValue(), new Oracle(labelDelay.intValue()));
  }

  /** Builds a pipeline around a copy of the detector, so that the options can be used again. */
  public Pipeline pipeline(RowChangeDetector prototype, Setting setting) {
    Pipeline made = prototype.copy().pipeline(copy -> around(copy, prototype, setting), setting);
    if (handling(prototype).equals("budget") && !made.takesLateLabels()) {
      throw new InputException("this detector requests labels by a rule of its own, which no budget"
          + " can bound; expected one that watches features or a model");
    }
    return made;
  }

  /** Handles the alarms of {@code source} as these options say for {@code method}. */
  public Pipeline around(Detector source, Detector method, Setting setting) {
    if (setting.learner() instanceof SimulatedLearner
        && List.of("budget", "sample").contains(handling(method))) {
      throw new InputException("the simulated model stands for one fitted on consecutive rows, and"
          + " this handling fits on scattered ones; expected a real model, or --handling replace");
    }
    Handling chosen = switch (handling(method)) {
      case "budget" -> new Budget(budget.value(), Part.named(without.getValueAsCLIString()));
      case "sample" -> new Sample(budget.value());
      case "alpha-beta" -> new AlphaBeta(cooldown(method));
      default -> new Replace(cooldown(method));
    };
    return new StandardPipeline(source, chosen, setting);
  }
}
