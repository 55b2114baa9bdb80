package moadrift.arff;

import com.yahoo.labs.samoa.instances.Attribute;
import com.yahoo.labs.samoa.instances.DenseInstance;
import com.yahoo.labs.samoa.instances.Instance;
import com.yahoo.labs.samoa.instances.Instances;
import com.yahoo.labs.samoa.instances.InstancesHeader;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import moadrift.core.InputException;

/** An ARFF file as MOA instances. String and date columns are left out: MOA cannot learn them. */
public final class ArffFile {
  private final File file;
  private final FileInputStream bytes;
  private final ArffRows rows;
  private final int[] kept;
  private final InstancesHeader header;
  private weka.core.Instance ahead;
  private long count;

  /** The class index counts from 1; -1 is the last column and 0 is none. */
  public ArffFile(File file, int classIndex) throws IOException {
    this.file = file;
    bytes = new FileInputStream(file);
    boolean gzipped = file.getName().toLowerCase(Locale.ROOT).endsWith(".gz");
    rows = new ArffRows(gzipped ? new GZIPInputStream(bytes, 1 << 16) : bytes, file.getPath());
    weka.core.Instances columns = rows.header();
    kept = IntStream.range(0, columns.numAttributes()).filter(this::keeps).toArray();
    header = new InstancesHeader(new Instances(columns.relationName(),
        Arrays.stream(kept).mapToObj(i -> converted(columns.attribute(i))).toList(), 0));
    if (classIndex != 0) {
      int wanted = classIndex < 0 ? columns.numAttributes() : classIndex;
      int position = Arrays.binarySearch(kept, wanted - 1);
      if (position < 0) {
        throw new InputException("%s, column %d of %d: expected a nominal or numeric class",
            file, wanted, columns.numAttributes());
      }
      header.setClassIndex(position);
    }
    readAhead();
  }

  private boolean keeps(int column) {
    weka.core.Attribute attribute = rows.header().attribute(column);
    boolean learnable = !attribute.isString() && !attribute.isDate();
    if (!learnable) {
      System.err.printf("%s: left out the %s column '%s'%n",
          file, attribute.isDate() ? "date" : "text", attribute.name());
    }
    return learnable;
  }

  private static Attribute converted(weka.core.Attribute attribute) {
    if (!attribute.isNominal()) {
      return new Attribute(attribute.name());
    }
    return new Attribute(attribute.name(), IntStream.range(0, attribute.numValues())
        .mapToObj(attribute::value).collect(Collectors.toList()));
  }

  public InstancesHeader header() {
    return header;
  }

  public boolean hasNext() {
    return ahead != null;
  }

  public Instance next() throws IOException {
    if (!hasNext()) {
      throw new EndOfFile(file, count);
    }
    double[] values = ahead.toDoubleArray();
    if (kept.length < values.length) {
      values = Arrays.stream(kept).mapToDouble(ahead::value).toArray();
    }
    Instance instance = new DenseInstance(ahead.weight(), values);
    instance.setDataset(header);
    count++;
    readAhead();
    return instance;
  }

  /** Estimated from the bytes read; negative if unknown. */
  public long remaining() throws IOException {
    if (!hasNext()) {
      return 0;
    }
    return count == 0 || !file.isFile() ? -1
        : (long) (count * ((double) file.length() / bytes.getChannel().position() - 1));
  }

  public void close() throws IOException {
    rows.close();
  }

  private void readAhead() throws IOException {
    ahead = rows.next();
    if (ahead == null) {
      close();
    }
  }
}
