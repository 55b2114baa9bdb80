package moa.classifiers.core.driftdetection;

import java.util.Arrays;
import java.util.List;
import moadrift.core.Alarm;
import moadrift.core.Batcher;
import moadrift.core.Block;
import moadrift.core.Model;
import moadrift.core.Needs;
import moadrift.core.Setting;
import moadrift.plugin.ParamOption;
import moadrift.stats.Categories;
import moadrift.stats.series.PageHinkley;

/** Student-teacher drift detection (Cerqueira, Gomes, Bifet and Torgo, Machine Learning 2022). */
public class STUDD extends AbstractRowChangeDetector {
  private static final long serialVersionUID = 1L;

  /** With the teacher's seed the student would be its clone, and never disagree. */
  private static final int STUDENT_SEED_OFFSET = 1_000_003;

  public ParamOption preset = presetOption();
  public ParamOption delta = ParamOption.real("delta", 'd', 0.02, 0, 1,
      "The rise in disagreement that the Page-Hinkley test tolerates.").paper(preset, 0.001);
  public ParamOption threshold = ParamOption.real("threshold", 't', 50, 0, 1_000_000,
      "The Page-Hinkley sum above which it alarms.");
  public ParamOption scale = ParamOption.choice("scale", 'c', List.of("noise", "none"),
      "Whether steps are divided by the noise of the disagreement.").paper(preset, "none");
  public ParamOption studentSize = ParamOption.real("student_size", 's', 0.3, 0.001, 1,
      "The student's share of an ensemble's members.").paper(preset, 1);
  public ParamOption studentRows = ParamOption.real("student_rows", 'r', 0.8, 0.1, 1,
      "The share of the reference rows that the student learns from.").paper(preset, 1);
  public ParamOption categories = ParamOption.choice("categories", 'g', List.of("ranked", "coded"),
      "Whether the student sees categories numbered by their counts, or by their own codes.")
      .paper(preset, "coded");
  public ParamOption window = ParamOption.whole("window", 'w', 500, 10, 1_000_000,
      "Rows taken as the reference when no training rows are given.");

  private Setting setting;
  private PageHinkley test;
  private Batcher firstRows;
  private Model student;
  private Categories ranks;

  @Override
  public String getPurposeString() {
    return "Alarms when a student, trained to mimic the model, starts to disagree with it.";
  }

  @Override
  public Needs needs() {
    return Needs.MODEL;
  }

  @Override
  public void start(Setting newSetting) {
    release();
    setting = newSetting;
    test = new PageHinkley(delta.value(), threshold.value(), scale.is("noise"));
    firstRows = new Batcher(window.intValue());
  }

  @Override
  public void learn(Block reference) {
    release();
    double share = studentRows.value();
    if (categories.is("ranked")) {
      ranks = new Categories(reference, setting.nominal(), reference.size());
    }
    Block lessons = shown(reference).withLabels(reference.predictions())
        .select(row -> Math.ceil((row + 1) * share) > Math.ceil(row * share));
    student = setting.learner()
        .fit(lessons, setting.seed() + STUDENT_SEED_OFFSET, studentSize.value());
    test.reset();
  }

  @Override
  public Alarm scan(Block block) {
    int skipped = student == null ? Math.min(block.size(), firstRows.missing()) : 0;
    firstRows.scan(block.head(skipped), reference -> {
      learn(reference);
      return null;
    });
    if (skipped == block.size()) {
      return null;
    }
    double[] mimicked =
        student.predict(shown(block.features().skip(skipped)), false).predictions();
    double[] disagreements = new double[mimicked.length];
    Arrays.setAll(disagreements, i -> mimicked[i] != block.predictions()[skipped + i] ? 1 : 0);
    int row = test.add(disagreements);
    if (row < 0) {
      return null;
    }
    Alarm alarm = new Alarm(skipped + row, test.statistic(), threshold.value());
    test.reset();
    return alarm;
  }

  private Block shown(Block block) {
    return ranks == null ? block : ranks.ranks(block);
  }

  @Override
  public int rowsToNextTest() {
    return student == null ? firstRows.missing() : test.valuesToSignal();
  }

  @Override
  public double closeness() {
    return threshold.value() > 0 ? statistic() / threshold.value() : Double.NaN;
  }

  @Override
  public double statistic() {
    return student == null ? Double.NaN : test.statistic();
  }

  @Override
  public void release() {
    if (student != null) {
      student.release();
      student = null;
    }
  }
}
