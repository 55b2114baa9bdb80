package moadrift.task;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import moadrift.core.Block;

/** SHA-256 of the numbers that a run saw, whatever the file format and the block size. */
final class StreamHash {
  private final MessageDigest digest;
  private ByteBuffer row;

  StreamHash() {
    try {
      digest = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  void add(Block block) {
    if (row == null) {
      row = ByteBuffer.allocate(Double.BYTES * (block.width() + 1));
    }
    for (int i = 0; i < block.size(); i++) {
      row.clear();
      // doubleToLongBits gives every NaN the same bits.
      for (int feature = 0; feature < block.width(); feature++) {
        row.putLong(Double.doubleToLongBits(block.value(i, feature)));
      }
      digest.update(row.putLong(Double.doubleToLongBits(block.labels()[i])).array());
    }
  }

  String finish() {
    return HexFormat.of().formatHex(digest.digest());
  }
}
