package moadrift.task;

import com.github.javacliparser.Options;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import moa.classifiers.Classifier;
import moa.classifiers.core.driftdetection.ChangeDetector;
import moa.classifiers.core.driftdetection.RowChangeDetector;
import moa.options.ClassOption;
import moadrift.core.Detector;
import moadrift.core.InputException;
import moadrift.core.Learner;
import moadrift.core.Needs;
import moadrift.core.Setting;
import moadrift.core.Threads;
import moadrift.core.Traits;
import moadrift.loop.Labeller;
import moadrift.loop.Loop;
import moadrift.loop.Pipeline;
import moadrift.loop.SimulatedLabeller;
import moadrift.pipeline.ActiveLearning;
import moadrift.pipeline.AlphaBeta;
import moadrift.pipeline.Handling;
import moadrift.pipeline.Incremental;
import moadrift.pipeline.LastLabel;
import moadrift.pipeline.Replace;
import moadrift.pipeline.Sample;
import moadrift.pipeline.SimulatedLearner;
import moadrift.pipeline.StandardPipeline;
import moadrift.pipeline.budget.Budget;
import moadrift.pipeline.budget.Part;
import moadrift.plugin.MoaLearner;
import moadrift.plugin.ParamOption;

/** The options of a run, which of them are in force, and the loop that they describe. */
public final class RunOptions implements Serializable {
  private static final long serialVersionUID = 1L;

  private static final String INCREMENTAL = "incremental";

  /** Not if we joined a running JVM. Detectors then come as objects, and no default is used. */
  private static final boolean MOA_SEES_US =
      RunOptions.class.getClassLoader() == ClassOption.class.getClassLoader();

  public final ClassOption learner = new ClassOption("learner", 'l',
      "The model. It is fitted on the training rows and stays frozen until it is refitted."
          + " trees.BatchForest is usually the most accurate.",
      Classifier.class, "trees.HoeffdingTree");
  public final ClassOption detector = new ClassOption("detector", 'd',
      "The drift detector, or a baseline such as Never or Periodic. MOA's own, such as DDM, watch"
          + " the model's errors, and so request every label.",
      ChangeDetector.class, MOA_SEES_US ? "Multiscale" : "DDM");
  public final ParamOption train = ParamOption.whole("train", 't', 500, 1, 100_000_000,
      "Labelled rows to train on at the start, and at each refit.");
  public final ParamOption handling = ParamOption.choice("handling", 'h',
      List.of("default", "replace", "alpha-beta", "budget", "incremental"),
      "On an alarm: refit on the latest rows; first try the old ones rescaled, with no labels;"
          + " spend labels within a budget; or restart a model that learns from each label."
          + " The default is budget for Frugal, and else replace.");
  public final ParamOption cooldown = ParamOption.whole("cooldown", 'c', -1, -1, 1_000_000_000,
      "The least number of rows between refits; -1 means half of the training rows.");
  public final ParamOption budget = ParamOption.real("budget", 'u', 0.1, 0, 1,
      "The largest share of rows whose label the handlings budget and incremental, and Sampled,"
          + " may request. Unless it is set, incremental requests all.");
  public final ParamOption query = ParamOption.choice("query", 'q',
      List.of("random", "uncertainty"), "How the handling incremental spends a budget.");
  public final ParamOption without = ParamOption.choice("without", 'w', Part.names(),
      "A part of the budget handling to switch off.");
  public final ParamOption labelDelay = ParamOption.whole("label_delay", 'y', 0, 0, 1_000_000_000,
      "Rows that pass between a request for labels and its answer.");
  public final ParamOption threads = ParamOption.whole("threads", 'n', 1, 1, Threads.MOST,
      "Threads among which a detector may share the features. Only times depend on it.");
  public final ParamOption block = ParamOption.whole("block", 'b', 0, 0, 10_000_000,
      "Rows handled at once. Only times depend on it. 0 chooses.");
  public final ParamOption seed = ParamOption.whole("seed", 'r', 0, 0, 1_000_000_000,
      "The seed of the model and the detector.");

  /** Adds the plain options that a classifier can have: it gets single rows, and MOA's seed. */
  public void addLoopOptions(Options options) {
    List.of(train, handling, cooldown, budget, query, without, labelDelay, threads)
        .forEach(options::addOption);
  }

  /** Adds all the plain options. */
  public void addAll(Options options) {
    addLoopOptions(options);
    List.of(block, seed).forEach(options::addOption);
  }

  /** All the plain options, to be set by name. */
  public Options getOptions() {
    Options options = new Options();
    addAll(options);
    return options;
  }

  /** The values in force of the options that depend on the detector; null where none applies. */
  public Map<String, Object> inForce(Traits method) {
    boolean ownSchedule = method.needs() == Needs.NOTHING || method.ownModel();
    boolean canLearn = !method.ownModel() && method.handling().equals("replace");
    String chosen = handling.is("default") || ownSchedule && !(canLearn && handling.is(INCREMENTAL))
        ? method.handling() : handling.getValueAsCLIString();
    boolean budgeted = chosen.equals("budget");
    int gap = cooldown.intValue() < 0 ? train.intValue() / 2 : cooldown.intValue();
    Map<String, Object> values = new LinkedHashMap<>();
    values.put("handling", method.ownModel() ? null : chosen);
    values.put("cooldown", ownSchedule || budgeted ? null : gap);
    boolean sparing = chosen.equals(INCREMENTAL) && budget.isGiven();
    values.put("budget", budgeted || sparing || chosen.equals("sample") ? budget.value() : null);
    values.put("query", sparing ? query.getValueAsCLIString() : null);
    values.put("without",
        budgeted && !without.is("nothing") ? without.getValueAsCLIString() : null);
    return values;
  }

  /** For each option that was given and cannot apply to the detector, the reason. */
  public Map<String, String> refusals(Traits method) {
    Map<String, Object> values = inForce(method);
    Map<String, String> refusals = new LinkedHashMap<>();
    if (!handling.is("default") && !handling.getValueAsCLIString().equals(values.get("handling"))) {
      refusals.put("handling", "timers and methods with a model of their own bring their own");
    }
    if (cooldown.intValue() >= 0 && values.get("cooldown") == null) {
      refusals.put("cooldown", "timers, methods with a model of their own and the handling budget"
          + " keep their own schedule");
    }
    if (budget.isGiven() && values.get("budget") == null) {
      refusals.put("budget", "it bounds only the handlings budget and incremental, and sampled");
    }
    if (query.isGiven() && values.get("query") == null) {
      refusals.put("query", "it is how the handling incremental spends a budget, so it needs both");
    }
    if (!without.is("nothing") && values.get("without") == null) {
      refusals.put("without", "only the handling budget has parts");
    }
    refusals.replaceAll((name, reason) -> name + " cannot apply: " + reason);
    return refusals;
  }

  public Setting setting(boolean[] nominal, Learner model, int modelSeed) {
    return MoaLearner.setting(nominal, model, modelSeed).withThreads(threads.intValue());
  }

  /** A loop for labelled rows, whose labels are as late as these options say. */
  public Loop loop(Pipeline pipeline) {
    return loop(pipeline, new SimulatedLabeller(labelDelay.intValue()));
  }

  public Loop loop(Pipeline pipeline, Labeller labeller) {
    return new Loop(pipeline, train.intValue(), labeller);
  }

  /** Builds a pipeline around a copy of the detector, so that the options can be used again. */
  public Pipeline pipeline(RowChangeDetector prototype, Setting setting) {
    Traits traits = prototype.traits();
    Map<String, String> refusals = refusals(traits);
    if (!refusals.isEmpty()) {
      throw new InputException("%s", String.join("; ", refusals.values()));
    }
    Pipeline made = prototype.copy().pipeline(copy -> around(copy, traits, setting), setting);
    if (inForce(traits).get("budget") != null && !made.takesLateLabels()) {
      throw new InputException("this detector requests labels by a rule of its own, which no budget"
          + " can bound; expected one that watches features or a model");
    }
    return made;
  }

  /** Handles the alarms of {@code source} as these options say for {@code method}. */
  public Pipeline around(Detector source, Traits method, Setting setting) {
    Map<String, Object> values = inForce(method);
    if (setting.learner() instanceof SimulatedLearner && values.get("budget") != null) {
      throw new InputException("the simulated model stands for one fitted on consecutive rows, and"
          + " this handling fits on scattered ones; expected a real model, or --handling replace");
    }
    int gap = values.get("cooldown") instanceof Integer rows ? rows : 0;
    Handling chosen = switch ((String) values.get("handling")) {
      case "budget" -> new Budget(budget.value(), Part.named(without.getValueAsCLIString()));
      case "sample" -> new Sample(budget.value());
      case INCREMENTAL -> new Incremental(setting.learner(), queries(setting), gap);
      case "last-label" -> new Incremental(new LastLabel(), queries(setting), 0);
      case "alpha-beta" -> new AlphaBeta(gap);
      default -> new Replace(gap);
    };
    return new StandardPipeline(source, chosen, setting);
  }

  private ActiveLearning queries(Setting setting) {
    double share = budget.isGiven() ? budget.value() : 1;
    // Not the seed itself, from which the baseline random draws.
    return new ActiveLearning(share, share < 1 && query.is("uncertainty"), ~setting.seed());
  }
}
