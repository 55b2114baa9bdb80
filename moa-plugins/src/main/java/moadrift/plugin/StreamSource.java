package moadrift.plugin;

import com.github.javacliparser.Option;
import com.yahoo.labs.samoa.instances.Attribute;
import com.yahoo.labs.samoa.instances.Instance;
import com.yahoo.labs.samoa.instances.Instances;
import com.yahoo.labs.samoa.instances.InstancesHeader;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import moa.options.ClassOption;
import moa.options.OptionHandler;
import moa.streams.ArffFileStream;
import moa.streams.ExampleStream;
import moa.streams.StrictArffStream;
import moa.tasks.Task;
import moa.tasks.TaskMonitor;
import moadrift.arff.EndOfFile;
import moadrift.core.Block;
import moadrift.core.InputException;

/** Reads any MOA stream in blocks. */
public final class StreamSource {
  private final ExampleStream<?> stream;
  private final InstancesHeader header;
  private final int classIndex;
  private int[] kept;
  private long rows;
  private long blockStart;
  private boolean ended;

  private StreamSource(ExampleStream<?> stream) {
    this.stream = stream;
    header = stream.getHeader();
    classIndex = header.classIndex();
    if (classIndex < 0 || classIndex >= header.numAttributes() || header.numAttributes() < 2) {
      throw new InputException("%s: expected a class and at least one feature", name());
    }
  }

  /** Prepares a stream, with our ARFF reader in place of MOA's wherever a file is named. */
  public static StreamSource open(Object unprepared, TaskMonitor monitor) {
    Object stream = withStrictFiles(unprepared);
    if (stream instanceof OptionHandler handler) {
      handler.prepareForUse(monitor, null);
    }
    stream = stream instanceof Task task ? task.doTask(monitor, null) : stream;
    return new StreamSource((ExampleStream<?>) stream);
  }

  /** Opens a copy, so that the stream can be read afresh: MOA's restart may not reseed it. */
  public static StreamSource openCopy(ExampleStream<?> unprepared, TaskMonitor monitor) {
    StreamSource source = open(((ExampleStream<?>) withStrictFiles(unprepared)).copy(), monitor);
    if (!source.stream.isRestartable()) {
      throw new InputException("%s: an offline detector reads its stream twice, so it cannot use a"
          + " pipe", source.name());
    }
    return source;
  }

  /** Puts our ARFF reader in place of MOA's in an option's stream, before it is materialised. */
  public static void useStrictFiles(ClassOption option) {
    Object chosen = option.getPreMaterializedObject();
    if (chosen instanceof ExampleStream<?> || chosen instanceof Task) {
      option.setCurrentObject(withStrictFiles(chosen));
    }
  }

  /** A task, such as CacheShuffledStream, may stand for a stream. */
  private static Object withStrictFiles(Object stream) {
    if (stream instanceof ArffFileStream file) {
      return StrictArffStream.replacing(file);
    }
    if (stream instanceof OptionHandler handler) {
      for (Option option : handler.getOptions().getOptionArray()) {
        if (option instanceof ClassOption nested) {
          useStrictFiles(nested);
        }
      }
    }
    return stream;
  }

  /** The features in order, and then the class. */
  public List<Attribute> attributes() {
    int width = header.numAttributes() - 1;
    return IntStream.rangeClosed(0, width)
        .mapToObj(i -> header.attribute(i == width ? classIndex : i < classIndex ? i : i + 1))
        .toList();
  }

  public static boolean[] nominalFeatures(Instances header) {
    boolean[] nominal = new boolean[header.numAttributes() - 1];
    for (int i = 0; i < nominal.length; i++) {
      nominal[i] = header.attribute(i < header.classIndex() ? i : i + 1).isNominal();
    }
    return nominal;
  }

  /** Copies an instance's features to {@code values}, from {@code offset} on. */
  public static void copyFeatures(Instance instance, int classIndex, double[] values, int offset) {
    for (int i = 0; i < instance.numAttributes() - 1; i++) {
      values[offset + i] = instance.value(i < classIndex ? i : i + 1);
    }
  }

  /** Reads only these features from now on, and returns them of a block that was read before. */
  public Block keep(int[] features, Block earlier) {
    if (features.length == earlier.width()) {
      return earlier;
    }
    if (features.length == 0) {
      throw new InputException("%s: expected a feature, found only clocks and identifiers;"
          + " -a takes them as features", name());
    }
    List<String> others = new ArrayList<>(attributes().stream().map(Attribute::name).toList());
    others.remove(others.size() - 1);
    for (int i = features.length - 1; i >= 0; i--) {
      others.remove(features[i]);
    }
    System.err.printf("note: %s: left out as clocks or identifiers, which -a keeps: %s%n",
        name(), String.join(", ", others));
    kept = features;
    return keptOf(earlier);
  }

  private Block keptOf(Block block) {
    return kept == null ? block : block.columns(kept).withLabels(block.labels());
  }

  public boolean[] nominal() {
    boolean[] all = nominalFeatures(header);
    boolean[] nominal = new boolean[kept == null ? all.length : kept.length];
    for (int i = 0; i < nominal.length; i++) {
      nominal[i] = all[kept == null ? i : kept[i]];
    }
    return nominal;
  }

  public boolean numericClass() {
    return !header.classAttribute().isNominal();
  }

  /** The next 1 to {@code wanted} rows with their labels, or null at the end. */
  public Block next(int wanted) {
    int width = header.numAttributes() - 1;
    double[] values = new double[wanted * width];
    double[] labels = new double[wanted];
    int size = 0;
    try {
      while (size < wanted && !ended && stream.hasMoreInstances()) {
        Instance instance = (Instance) stream.nextInstance().getData();
        copyFeatures(instance, classIndex, values, size * width);
        labels[size++] = instance.value(classIndex);
      }
    } catch (EndOfFile end) {
      ended = true;
      System.err.printf("note: %s ends here. %s%n", name(), end.getMessage());
    }
    blockStart = rows;
    rows += size;
    return size == 0 ? null : keptOf(Block.of(values, width).withLabels(labels).head(size));
  }

  /** The share read so far; negative if unknown. */
  public double progress() {
    long remaining = stream.estimatedRemainingInstances();
    return remaining < 0 ? -1 : (double) rows / (rows + remaining);
  }

  public String name() {
    return stream instanceof StrictArffStream file
        ? file.arffFileOption.getValue() : stream.getClass().getSimpleName();
  }

  /** Names the place of a label of the latest block in messages. */
  public String whereIsLabel(int row) {
    return String.format(Locale.ROOT, "%s, row %d, column '%s'",
        name(), blockStart + row, header.classAttribute().name());
  }
}
