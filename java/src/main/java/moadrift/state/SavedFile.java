package moadrift.state;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import moadrift.core.InputException;

/** The file of a saved detector. Python's {@code saving.py} describes it. */
public record SavedFile(Map<String, String> header, Object plain) {
  private static final String FIRST_LINE = "moadrift detector, format 2";

  /** Refuses a file of another kind or format, or with any byte changed. */
  public static SavedFile read(Path path) throws IOException {
    // In Latin-1 each byte is one character.
    String[] parts = Files.readString(path, ISO_8859_1).split("\n", 3);
    if (!parts[0].equals(FIRST_LINE)) {
      throw new InputException("%s: expected a file that starts '%s'", path, FIRST_LINE);
    }
    if (parts.length < 3 || !parts[1].equals(checksumLine(parts[2].getBytes(ISO_8859_1)))) {
      throw new InputException(
          "%s: expected a whole saved detector, found it damaged or cut off", path);
    }
    String[] content = parts[2].split("\n\n", 2);
    Map<String, String> header = new LinkedHashMap<>();
    new String(content[0].getBytes(ISO_8859_1), UTF_8).lines()
        .map(line -> line.split(": ", 2)).forEach(pair -> header.put(pair[0], pair[1]));
    return new SavedFile(header, Cbor.decode(content[1].getBytes(ISO_8859_1)));
  }

  /** Writes the file whole or not at all. */
  public void write(Path path) throws IOException {
    ByteArrayOutputStream content = new ByteArrayOutputStream();
    header.forEach((key, text) -> content.writeBytes((key + ": " + text + "\n").getBytes(UTF_8)));
    content.write('\n');
    content.write(Cbor.encode(plain));
    Path draft = path.resolveSibling(".draft-" + UUID.randomUUID());
    try {
      try (FileOutputStream out = new FileOutputStream(draft.toFile())) {
        out.write((FIRST_LINE + "\n" + checksumLine(content.toByteArray()) + "\n").getBytes(UTF_8));
        content.writeTo(out);
        out.getFD().sync();
      }
      Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private static String checksumLine(byte[] content) {
    try {
      byte[] digest = MessageDigest.getInstance("SHA-256").digest(content);
      return "sha256: " + HexFormat.of().formatHex(digest);
    } catch (NoSuchAlgorithmException failure) {
      throw new IllegalStateException(failure);
    }
  }
}
