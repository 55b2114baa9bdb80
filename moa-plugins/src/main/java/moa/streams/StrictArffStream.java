package moa.streams;

import com.github.javacliparser.FileOption;
import com.github.javacliparser.IntOption;
import com.yahoo.labs.samoa.instances.InstancesHeader;
import java.io.IOException;
import java.util.Objects;
import moa.capabilities.Capability;
import moa.capabilities.ImmutableCapabilities;
import moa.core.InstanceExample;
import moa.core.ObjectRepository;
import moa.options.AbstractOptionHandler;
import moa.tasks.TaskMonitor;
import moadrift.arff.ArffFile;
import moadrift.core.InputException;

/** Stands in for ArffFileStream, which turns many faulty or unusual files into wrong numbers. */
public class StrictArffStream extends AbstractOptionHandler implements InstanceStream {
  private static final long serialVersionUID = 1L;

  public FileOption arffFileOption =
      new FileOption("arffFile", 'f', "The .arff or .arff.gz file to read.", null, "arff", false);
  public IntOption classIndexOption = new IntOption("classIndex", 'c',
      "The class column, counted from 1; -1 for the last and 0 for none.",
      -1, -1, Integer.MAX_VALUE);

  private transient ArffFile file;

  /** A stream of the file that an ArffFileStream names. */
  public static StrictArffStream replacing(ArffFileStream stock) {
    StrictArffStream strict = new StrictArffStream();
    strict.arffFileOption.setValue(stock.arffFileOption.getValue());
    strict.classIndexOption.setValue(stock.classIndexOption.getValue());
    return strict;
  }

  @Override
  public String getPurposeString() {
    return "An ARFF file, plain or gzipped, read as Weka defines the format. A faulty row stops the"
        + " task with its line and column. String and date columns are left out.";
  }

  @Override
  public ImmutableCapabilities defineImmutableCapabilities() {
    return new ImmutableCapabilities(Capability.VIEW_STANDARD, Capability.VIEW_LITE);
  }

  @Override
  protected void prepareForUseImpl(TaskMonitor monitor, ObjectRepository repository) {
    restart();
  }

  @Override
  public void restart() {
    if (arffFileOption.getFile() == null) {
      throw new InputException("expected an ARFF file, found none: give one with -f");
    }
    try {
      if (file != null) {
        file.close();
      }
      file = new ArffFile(arffFileOption.getFile(), classIndexOption.getValue());
    } catch (IOException unreadable) {
      throw fault(unreadable);
    } catch (NoClassDefFoundError missing) {
      throw new InputException("reading ARFF needs Weka on the classpath: use all of lib/* from"
          + " the MOA release, not moa.jar alone (missing: %s)", missing.getMessage());
    }
  }

  @Override
  public InstancesHeader getHeader() {
    return file.header();
  }

  @Override
  public boolean hasMoreInstances() {
    return file.hasNext();
  }

  @Override
  public InstanceExample nextInstance() {
    try {
      return new InstanceExample(file.next());
    } catch (IOException unreadable) {
      throw fault(unreadable);
    }
  }

  @Override
  public long estimatedRemainingInstances() {
    try {
      return file.remaining();
    } catch (IOException unreadable) {
      throw fault(unreadable);
    }
  }

  private InputException fault(IOException cause) {
    return new InputException("cannot read %s: %s", arffFileOption.getValue(),
        Objects.requireNonNullElse(cause.getMessage(), "the file is cut off"));
  }

  @Override
  public boolean isRestartable() {
    return arffFileOption.getFile() == null || arffFileOption.getFile().isFile();
  }

  @Override
  public void getDescription(StringBuilder out, int indent) {
    out.append(getCLICreationString(InstanceStream.class));
  }
}
