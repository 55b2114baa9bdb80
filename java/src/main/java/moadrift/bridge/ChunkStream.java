package moadrift.bridge;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Supplier;

/** Bytes that Python reads for us, from a file or a pipe. An empty chunk is the end. */
public final class ChunkStream extends InputStream {
  private final Supplier<byte[]> chunks;
  private InputStream chunk = InputStream.nullInputStream();

  public ChunkStream(Supplier<byte[]> chunks) {
    this.chunks = chunks;
  }

  @Override
  public int read() throws IOException {
    return current().read();
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    return current().read(into, offset, length);
  }

  @Override
  public int available() throws IOException {
    return chunk.available();
  }

  private InputStream current() throws IOException {
    if (chunk.available() == 0) {
      chunk = new ByteArrayInputStream(chunks.get());
    }
    return chunk;
  }
}
