package moa.classifiers.core.driftdetection;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import moadrift.core.Alarm;
import moadrift.core.Block;
import moadrift.core.InputException;
import moadrift.core.Needs;
import moadrift.core.OnlineLearner;
import moadrift.core.Setting;
import moadrift.loop.Labels;
import moadrift.loop.EventSink;
import moadrift.loop.Stopwatch.Role;
import moadrift.pipeline.RecentRows;
import moadrift.plugin.ParamOption;
import moadrift.stats.Categories;
import moadrift.stats.Rng;
import moadrift.stats.ensembles.LocalAccuracy;
import moadrift.stats.series.Eddms;

/** DCS-LA with EDDM (Pinagé, dos Santos and Gama, Data Mining and Knowledge Discovery 2020). */
public class Pinage extends AbstractPipelineDetector {
  private static final long serialVersionUID = 1L;
  private static final double TRAINING_SHARE = 0.7;
  private static final int BUFFER_ROWS = 500;

  /** Predictions past a drift are wasted, so it looks only this far ahead. */
  private static final int STEP = 512;

  public ParamOption preset = presetOption();
  public ParamOption trees = ParamOption.whole("trees", 't', 10, 2, 1000,
      "The size of the ensemble.");
  public ParamOption neighbours = ParamOption.whole("neighbours", 'k', 5, 1, 1000,
      "Validation rows on which a member's competence is judged.");
  public ParamOption rate = ParamOption.real("rate", 'r', 0, 0, 10,
      "How often each tree learns a row with its pseudo-label.").paper(preset, 0.001);
  public ParamOption warning = ParamOption.real("warning", 'w', 0.75, 0, 1,
      "EDDM's level below which errors are buffered.").paper(preset, 0.9);
  public ParamOption drift = ParamOption.real("drift", 'd', 0.6, 0, 1,
      "EDDM's level below which it alarms.").paper(preset, 0.85);
  public ParamOption settling = ParamOption.whole("settling", 's', 100, 0, 1_000_000,
      "Errors before EDDM's highest level starts to count.").paper(preset, 0);
  public ParamOption response = ParamOption.choice("response", 'o',
      List.of("teach", "replace", "none"),
      "At a drift: teach that tree its buffer, replace the trees and validation set, or none.")
      .paper(preset, "replace");

  private Setting setting;
  private Rng rng;
  private Categories categories;
  private Block firstTraining;
  private List<OnlineLearner.OnlineModel> members;
  private OnlineLearner.OnlineModel[] backgrounds;
  private RecentRows[] buffers;
  private LocalAccuracy selector;
  private Eddms eddms;
  private long rows;
  private double nextLesson;

  @Override
  public String getPurposeString() {
    return "Hoeffding trees that label rows for each other, and alarm when one starts to dissent.";
  }

  @Override
  public Needs needs() {
    return Needs.MODEL;
  }

  @Override
  protected void checkParameters() {
    if (drift.value() > warning.value()) {
      throw new InputException("pinage: drift must be at most warning, %s, got %s",
          warning.getValueAsCLIString(), drift.getValueAsCLIString());
    }
  }

  @Override
  public void start(Setting newSetting) {
    setting = newSetting;
    rng = new Rng(setting.seed());
    watchAfresh();
  }

  @Override
  public void train(Block training) {
    // A tree takes codes above those it was made for as missing, so unseen ones must come last.
    categories = new Categories(training.labelled(), setting.nominal(), training.size());
    firstTraining = categories.of(training.labelled());
    int split = (int) (TRAINING_SHARE * firstTraining.size());
    rebuild(firstTraining.head(split), firstTraining.skip(split));
    rows = training.size();
    nextLesson = rows + rowsToNextLesson();
  }

  @Override
  public double[] advance(Block block, EventSink events) {
    stopwatch.switchTo(Role.PREDICT);
    Block step =
        categories.of(block.head((int) Math.min(STEP, Math.floor(nextLesson) - rows + 1)));
    double[][] votes = votes(step);

    stopwatch.switchTo(Role.DETECT);
    double[] labels = selector.pseudoLabels(step, votes, members);
    byte[][] marks = new byte[members.size()][step.size()];
    Alarm alarm = eddms.scan(votes, labels, marks);
    Block done = step.withLabels(labels).head(alarm == null ? step.size() : (int) alarm.row() + 1);
    IntStream.range(0, marks.length).forEach(member -> buffer(member, done, marks[member]));

    stopwatch.switchTo(Role.HANDLE);
    for (; nextLesson < rows + done.size(); nextLesson += rowsToNextLesson()) {
      int member = rng.below(members.size());
      teach(member, done.tail(1), marks[member][done.size() - 1] != Eddms.CALM);
    }
    if (alarm != null) {
      events.alarm(alarm.after(rows));
      respond(events);
    }
    rows += done.size();
    stopwatch.switchTo(Role.IDLE);
    return done.labels();
  }

  /** A Poisson weight for every tree and row is one Poisson process of lessons for them all. */
  private double rowsToNextLesson() {
    return rate.value() > 0
        ? rng.exponential() / (rate.value() * trees.value()) : Double.POSITIVE_INFINITY;
  }

  private void buffer(int member, Block done, byte[] marks) {
    int fresh = IntStream.range(0, done.size())
        .filter(row -> marks[row] == Eddms.FIRST_WARNING).max().orElse(-1);
    if (fresh >= 0) {
      buffers[member] = new RecentRows(BUFFER_ROWS);
      backgrounds[member] = null;
    }
    Block warned = done.select(row -> row >= fresh && marks[row] != Eddms.CALM);
    if (warned.size() > 0) {
      buffers[member].add(warned);
    }
  }

  private void teach(int member, Block lessons, boolean inBackground) {
    double[] ones = new double[lessons.size()];
    Arrays.fill(ones, 1);
    if (inBackground) {
      background(member).learn(lessons, ones);
    } else {
      members.get(member).learn(lessons, ones);
      selector.forget(member);
    }
  }

  private void respond(EventSink events) {
    Block buffer = buffers[eddms.drifted()].all();
    if (response.is("teach")) {
      teach(eddms.drifted(), buffer, false);
    } else if (response.is("replace")) {
      rebuild(buffer, buffer);
    }
    if (!response.is("none")) {
      events.refitted();
    }
    watchAfresh();
  }

  /** The background trees learn by online bagging, and become the members. */
  private void rebuild(Block training, Block validation) {
    members = IntStream.range(0, trees.intValue()).mapToObj(this::background).toList();
    members.forEach(tree -> tree.learn(training, rng.poissons(training.size())));
    selector =
        new LocalAccuracy(validation, setting.nominal(), neighbours.intValue(), members.size());
    Arrays.fill(backgrounds, null);
  }

  private void watchAfresh() {
    eddms = new Eddms(trees.intValue(), warning.value(), drift.value(), settling.intValue());
    backgrounds = new OnlineLearner.OnlineModel[trees.intValue()];
    buffers = new RecentRows[trees.intValue()];
  }

  private OnlineLearner.OnlineModel background(int member) {
    if (backgrounds[member] == null) {
      backgrounds[member] = setting.trees().untrained(firstTraining, setting.seed());
    }
    return backgrounds[member];
  }

  private double[][] votes(Block block) {
    return members.stream().map(tree -> tree.predict(block, false).predictions())
        .toArray(double[][]::new);
  }

  @Override
  public void receive(Labels labels, EventSink events) {
    throw new IllegalStateException("no label was requested");
  }

  @Override
  public double[] peek(Block block) {
    Block ranked = categories.of(block);
    return selector.pseudoLabels(ranked, votes(ranked), members);
  }

  @Override
  public int reach() {
    return 0;
  }
}
