package moa.classifiers.core.driftdetection;

import static moadrift.stats.multiscale.Ladder.TICK;

import java.util.Arrays;
import java.util.List;
import moadrift.core.Alarm;
import moadrift.core.Block;
import moadrift.core.Change;
import moadrift.core.Needs;
import moadrift.core.Saved;
import moadrift.core.Setting;
import moadrift.plugin.ParamOption;
import moadrift.stats.multiscale.Changes;
import moadrift.stats.multiscale.Drifts;
import moadrift.stats.multiscale.Finding;
import moadrift.stats.multiscale.History;
import moadrift.stats.multiscale.Ladder;
import moadrift.stats.multiscale.Scorer;
import moadrift.stats.multiscale.Thresholds;

/** The default detector: many scores of each row, tested over many window lengths at once. */
@Saved(value = "multiscale", portable = true)
public class Multiscale extends AbstractRowChangeDetector {
  private static final long serialVersionUID = 1L;

  private static final int LEAST_REFERENCE = 64;
  private static final int FIRST_REFERENCE = 256;

  /** A shorter reference is provisional: it is lengthened if the rows prove autocorrelated. */
  private static final int FINAL_REFERENCE = 2048;
  private static final int MOST_ROWS = 32_768;
  private static final int MOST_VALUES = 4_000_000;

  /** A change's exact start and its values come from this many of the latest rows. */
  private static final int LATEST = 256;

  public ParamOption interval = ParamOption.whole("false_alarm_interval", 'i', 1_000_000, 100,
      1_000_000_000, "The expected number of stable rows between false alarms (ARL0).");
  public ParamOption minEffect = ParamOption.real("min_effect", 'm', 0, 0, 10,
      "The least change to report, in standard deviations.");

  private boolean[] nominalFlags;
  private History history;
  private int waiting;
  private Drifts drifts;
  private Thresholds thresholds;
  private int provisional;
  private boolean selfTaught;
  private long changed;
  private long due;
  private transient double[][] tick;

  @Override
  public String getPurposeString() {
    return "Watches level, spread, relations, categories and gaps, over many window lengths at"
        + " once.";
  }

  @Override
  public Needs needs() {
    return Needs.FEATURES;
  }

  @Override
  public void start(Setting setting) {
    nominalFlags = setting.nominal();
    int longest =
        Math.min(MOST_ROWS, Math.max(2 * LATEST, MOST_VALUES / Math.max(1, setting.width())));
    history = new History(longest / TICK * TICK + TICK);
    selfTaught = true;
    drifts = null;
    waiting = 0;
  }

  @Override
  public void learn(Block reference) {
    history.clear();
    drifts = null;
    waiting = 0;
    int size = reference.size();
    for (int row = Math.max(0, size - FINAL_REFERENCE); row < size; row++) {
      history.add(reference, row);
    }
    selfTaught = size < LEAST_REFERENCE;
    if (!selfTaught) {
      double[][] rows = new double[size / TICK * TICK][];
      Arrays.setAll(rows, row -> reference.row(size % TICK + row));
      fit(rows, size < FINAL_REFERENCE);
    }
  }

  @Override
  public Alarm scan(Block block) {
    for (int row = 0; row < block.size(); row++) {
      history.add(block, row);
      if (drifts == null) {
        if (history.size() == FIRST_REFERENCE) {
          fit(history.latest(FIRST_REFERENCE), true);
        }
      } else if (++waiting == TICK) {
        waiting = 0;
        Ladder ladder = drifts.ladder();
        ladder.scan(latestTick(), true, null);
        if (ladder.ratio() > 1 || ladder.rows() == due) {
          Alarm alarm = ladder.ratio() > 1 ? respond() : review();
          calibrate();
          if (alarm != null) {
            return alarm.after(row + 1 - ladder.rows());
          }
        }
      }
    }
    return null;
  }

  @Override
  public int rowsToNextTest() {
    return TICK - waiting;
  }

  @Override
  public double closeness() {
    return drifts == null ? Double.NaN : drifts.ladder().closeness();
  }

  @Override
  public double statistic() {
    return drifts == null ? Double.NaN : drifts.ladder().ratio();
  }

  /** Gives the features that differ from the reference now, among those that it watches. */
  public int[] driftedFeatures() {
    return drifts == null ? new int[0] : drifts.features();
  }

  private double[][] latestTick() {
    Scorer scorer = drifts.scorer();
    if (tick == null || tick[0].length != scorer.size()) {
      tick = new double[TICK][scorer.size()];
    }
    for (int i = 0; i < TICK; i++) {
      scorer.score(history.row(TICK - 1 - i), history.row(TICK - i), tick[i]);
    }
    return tick;
  }

  /** Learns the scores, their noise, and then what the tests would have shown on them. */
  private void fit(double[][] rows, boolean isProvisional) {
    Scorer scorer = new Scorer(rows, nominalFlags);
    Ladder ladder = new Ladder(scorer);
    scorer.ticks(rows, scores -> ladder.scan(scores, false, null));
    double[][] sampled = scorer.scores(Scorer.sample(rows), rows[0], true);
    thresholds = new Thresholds(scorer, sampled, interval.value(), minEffect.value());
    drifts = new Drifts(scorer, ladder);
    changed = 0;
    setProvisional(isProvisional ? rows.length : 0);
    calibrate();
    thresholds.allowFor(ladder.rehearse(scorer, rows), ladder, scorer);
    calibrate();
    ladder.begin();
  }

  private void setProvisional(int rows) {
    provisional = 2 * rows < history.kept() ? rows : 0;
    if (provisional == 0) {
      history.keep(LATEST + TICK);
    }
  }

  private void calibrate() {
    long rows = drifts.ladder().rows();
    thresholds.update(drifts, provisional);
    due = rows + TICK * Math.min(512, Math.max(8, (rows - changed) / 16));
  }

  /** Decides whether a test that fired ends a drift, adds to one, or opens a new one. */
  private Alarm respond() {
    Scorer scorer = drifts.scorer();
    Ladder ladder = drifts.ladder();
    changed = ladder.rows();
    double[][] latest = history.latest(LATEST + 1);
    double[][] scores = scorer.scores(history.latest(latest.length - 1), latest[0], true);
    Finding finding = new Finding(ladder, scorer, scores);
    int count = (int) Math.min(scores.length, ladder.rows() - finding.start());
    double[][] rows = history.latest(count);
    // The start is an estimate, so the first rows after it may still be of the drift.
    int sure = count - count / 4;
    int[] back =
        drifts.returned(finding, scorer.scores(history.latest(sure), history.row(sure), false));
    if (back.length > 0) {
      return alarm(ladder.ratio(), finding.start(), drifts.close(back));
    }

    Changes account = new Changes(finding, scorer, Arrays.copyOf(latest, latest.length - count),
        rows, Arrays.copyOfRange(scores, scores.length - count, scores.length));
    List<Change> changes = Arrays.stream(drifts.featuresOf(finding))
        .mapToObj(feature -> account.of(feature, drifts.hasDrifted(feature))).toList();
    boolean isShort = selfTaught && provisional > 0 && provisional < FINAL_REFERENCE;
    boolean doubtful = isShort && thresholds.autocorrelated();
    return drifts.open(finding, changes, doubtful)
        ? alarm(ladder.ratio(), finding.start(), changes) : null;
  }

  /** Now and then, ends a drift that has faded, and lengthens a provisional reference. */
  private Alarm review() {
    drifts.ladder().noteRatio();
    int[] back = drifts.faded();
    if (back.length > 0) {
      return alarm(1, null, drifts.close(back));
    }
    if (drifts.recentre(history)) {
      changed = drifts.ladder().rows();
    }
    int steady = (int) Math.min(history.kept() - TICK, drifts.steadyRows()) / TICK * TICK;
    if (provisional > 0 && 2 * provisional <= steady) {
      if (thresholds.autocorrelated()) {
        // The latest rows are left out, since a change in them may not have shown yet.
        fit(Arrays.copyOf(history.latest(steady), steady - steady / 32 * TICK), true);
      } else if (steady > FINAL_REFERENCE) {
        setProvisional(0);
      }
    }
    return null;
  }

  private Alarm alarm(double ratio, Long start, List<Change> changes) {
    int[] features = changes.stream().mapToInt(Change::feature).toArray();
    return new Alarm(drifts.ladder().rows() - 1, ratio, 1, features, start, changes);
  }
}
