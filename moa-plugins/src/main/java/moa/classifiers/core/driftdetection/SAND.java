package moa.classifiers.core.driftdetection;

import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import moadrift.core.Alarm;
import moadrift.core.Block;
import moadrift.core.Limits;
import moadrift.core.Needs;
import moadrift.core.Setting;
import moadrift.loop.Labels;
import moadrift.loop.EventSink;
import moadrift.loop.Stopwatch.Role;
import moadrift.plugin.ParamOption;
import moadrift.stats.Rng;
import moadrift.stats.ensembles.ClusterEnsemble;
import moadrift.stats.ensembles.ClusterModel;
import moadrift.stats.ensembles.Novelty;
import moadrift.stats.series.BetaChange;
import moadrift.stats.space.MinMax;

/** Semi-supervised adaptive novel class detection (Haque, Khan and Baron, AAAI 2016). */
public class SAND extends AbstractPipelineDetector {
  private static final long serialVersionUID = 1L;
  private static final int FIRST_CLUSTERS = 50;

  /** Predictions past a change are wasted, so it looks only this far ahead. */
  private static final int STEP = 256;

  public ParamOption preset = presetOption();
  public ParamOption window = BDCP.windowOption(preset);
  public ParamOption alpha = BDCP.alphaOption();
  public ParamOption stride = BDCP.strideOption(preset);
  public ParamOption guard = BDCP.guardOption(preset);
  public ParamOption floor = BDCP.floorOption(preset);
  public ParamOption models = ParamOption.whole("models", 'm', 6, 1, 100,
      "The size of the ensemble.");
  public ParamOption tau = ParamOption.real("tau", 't', 0.9, 0, 1,
      "A label is wanted when the confidence is at most this.");
  public ParamOption budget = ParamOption.real("budget", 'b', 0.5, 0, 1,
      "The largest share of labels that it may have requested at any row.").paper(preset, 1);
  public ParamOption clusterSize = ParamOption.whole("cluster_size", 'c', 25, 2, 10_000,
      "Rows for each cluster of a new model.").paper(preset, 50);
  public ParamOption rounds = ParamOption.whole("rounds", 'n', 3, 1, 1000,
      "The most rounds of clustering.").reconstructed(preset, 100);
  public ParamOption rules = ParamOption.choice("rules", 'r', List.of("revised", "published"),
      "The rules for confidence, warm-up, replacing models and new classes.")
      .paper(preset, "published");

  private boolean[] nominal;
  private Rng rng;
  private MinMax scaler;
  private ClusterEnsemble ensemble;
  private BetaChange test;
  private double[] kept;
  private double[] labels;
  private boolean[] outliers;
  private long rows;
  private long firstRow;
  private long requested;
  private int newOutliers;
  private boolean changed;

  @Override
  public String getPurposeString() {
    return "Clustering models that ask for labels when unsure, and refit when confidence falls.";
  }

  @Override
  public Needs needs() {
    return Needs.LABELS;
  }

  @Override
  public void start(Setting setting) {
    Limits.checkKept(window.intValue(), setting.width());
    nominal = setting.nominal();
    rng = new Rng(setting.seed());
    ensemble = new ClusterEnsemble(models.intValue(), rules.is("published"), nominal);
    test = new BetaChange(window.intValue(), new BetaChange.Rules(
        alpha.value(), stride.intValue(), guard.value(), floor.value(), tau.value()));
    kept = new double[window.intValue() * setting.width()];
    labels = new double[window.intValue()];
    outliers = new boolean[window.intValue()];
  }

  @Override
  public void train(Block training) {
    scaler = new MinMax(training, nominal);
    rows = training.size();
    firstRow = rows;
    Block known = scaler.apply(training.labelled());
    int chunk = Math.max(1, known.size() / models.intValue());
    for (int model = 0; model < Math.min(models.intValue(), known.size()); model++) {
      if (rules.is("published")) {
        addModel(known.slice(model * chunk, (model + 1) * chunk), FIRST_CLUSTERS, true);
      } else {
        addModel(known, Math.min(FIRST_CLUSTERS, known.size() / clusterSize.intValue()), true);
      }
    }
  }

  @Override
  public double[] advance(Block block, EventSink events) {
    stopwatch.switchTo(Role.PREDICT);
    Block scaled = scaler.apply(block.head(Math.min(STEP, test.room())));
    ClusterEnsemble.Vote vote = ensemble.vote(scaled);

    stopwatch.switchTo(Role.DETECT);
    int start = test.size();
    Alarm alarm = test.add(Arrays.copyOf(vote.watched(), rowsToNoveltyCheck(vote.outliers())));
    changed = alarm != null;
    if (changed) {
      events.alarm(alarm.after(rows));
    }

    stopwatch.switchTo(Role.HANDLE);
    int done = test.size() - start;
    System.arraycopy(scaled.values(), 0, kept, start * nominal.length, done * nominal.length);
    events.request(labelsWanted(vote, start, done));
    rows += done;
    stopwatch.switchTo(Role.IDLE);
    return Arrays.copyOf(vote.labels(), done);
  }

  /** Without a delay before predicting, the published novelty test changes nothing. */
  private int rowsToNoveltyCheck(boolean[] isOutlier) {
    int count = newOutliers;
    int row = 0;
    while (row < isOutlier.length && count <= Novelty.QUORUM) {
      count += isOutlier[row++] && rules.is("revised") ? 1 : 0;
    }
    return row;
  }

  /** A sure row keeps its prediction as its label; an unsure one has none until it is answered. */
  private long[] labelsWanted(ClusterEnsemble.Vote vote, int start, int count) {
    LongStream.Builder wanted = LongStream.builder();
    boolean revised = rules.is("revised");
    double mostConfidence = tau.value();
    double share = budget.value();
    for (int i = 0; i < count; i++) {
      boolean unsure = vote.confidences()[i] <= mostConfidence;
      labels[start + i] = unsure ? Double.NaN : vote.labels()[i];
      outliers[start + i] = revised && vote.outliers()[i];
      newOutliers += outliers[start + i] ? 1 : 0;
      if (unsure && requested + 1 <= share * (rows + i + 1 - firstRow)) {
        requested++;
        wanted.add(rows + i);
      }
    }
    return wanted.build().toArray();
  }

  @Override
  public void receive(Labels answer, EventSink events) {
    stopwatch.switchTo(Role.HANDLE);
    for (int i = 0; i < answer.rows().length; i++) {
      labels[(int) (answer.rows()[i] - rows + test.size())] = answer.values()[i];
    }
    if (changed) {
      update(test.outdated(), events);
    } else if (newOutliers > Novelty.QUORUM && foundNewClass(events) || test.room() == 0) {
      update(test.size() / 2, events);
    }
    stopwatch.switchTo(Role.IDLE);
  }

  private boolean foundNewClass(EventSink events) {
    stopwatch.switchTo(Role.DETECT);
    newOutliers = 0;
    Block undecided = buffer().select(row -> outliers[row]
        && ensemble.models().stream().noneMatch(model -> model.knows(labels[row])));
    int novel = Novelty.count(undecided, ensemble.models(), nominal, rng);
    if (novel > Novelty.QUORUM) {
      events.alarm(new Alarm(rows - 1, novel, Novelty.QUORUM));
    }
    stopwatch.switchTo(Role.HANDLE);
    return novel > Novelty.QUORUM;
  }

  /** Fits a model on the whole buffer, then drops its oldest rows. */
  private void update(int outdated, EventSink events) {
    Block buffer = buffer();
    if (buffer.classes().length > 0) {
      addModel(buffer, buffer.size() / clusterSize.intValue(), false);
      events.refitted();
    }
    test.drop(outdated);
    System.arraycopy(kept, outdated * nominal.length, kept, 0, test.size() * nominal.length);
    System.arraycopy(labels, outdated, labels, 0, test.size());
    if (rules.is("revised")) {
      // Other models are watched now, and a change of models must not pass for a change of data.
      test.refill(ensemble.vote(buffer()).watched());
    }
    Arrays.fill(outliers, false);
    newOutliers = 0;
  }

  private Block buffer() {
    return Block.of(kept, nominal.length).withLabels(labels).head(test.size());
  }

  private void addModel(Block training, int clusters, boolean first) {
    ensemble.add(
        new ClusterModel(training, nominal, clusters, rounds.intValue(), rng), training, first);
  }

  @Override
  public double[] peek(Block block) {
    return ensemble.vote(scaler.apply(block)).labels();
  }

  @Override
  public int reach() {
    return 0;
  }
}
