package moadrift.bridge;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.function.Supplier;

/** Bytes that Python reads for us, from a file or a pipe. An empty chunk is the end. */
public final class ChunkStream extends InputStream {
  private final Supplier<ByteBuffer> chunks;
  private InputStream chunk = InputStream.nullInputStream();

  public ChunkStream(Supplier<ByteBuffer> chunks) {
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
      ByteBuffer next = chunks.get();
      byte[] bytes = new byte[next.remaining()];
      next.get(bytes);
      chunk = new ByteArrayInputStream(bytes);
    }
    return chunk;
  }
}
