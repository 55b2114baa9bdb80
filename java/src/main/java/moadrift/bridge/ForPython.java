package moadrift.bridge;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import moadrift.core.Alarm;
import moadrift.core.Block;
import moadrift.core.Detector;
import moadrift.core.Learner;
import moadrift.core.Model;
import moadrift.core.OnlineLearner;
import moadrift.loop.CrossingTime;

/** The Java work that Python calls for, timed on this side of the bridge. */
public final class ForPython {
  private ForPython() {}

  public static Model fit(Learner learner, Block rows, int seed, double size) {
    return CrossingTime.work(() -> learner.fit(rows, seed, size));
  }

  public static Block predict(Model model, Block rows, boolean withConfidence) {
    return CrossingTime.work(() -> model.predict(rows, withConfidence));
  }

  public static void learn(OnlineLearner.OnlineModel model, Block rows, double[] weights) {
    CrossingTime.work(() -> {
      model.learn(rows, weights);
      return model;
    });
  }

  /** Scans a few rows in one call, since each call costs more than such a scan. */
  public static Alarm scan(Detector detector, double[] values, int width,
      double[] labels, double[] predictions, double[] confidences) {
    return detector.scan(
        Block.of(values, width).withLabels(labels).withPredictions(predictions, confidences));
  }

  public static byte[] save(Serializable object) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(object);
    }
    return bytes.toByteArray();
  }

  public static Object load(byte[] saved) throws IOException, ClassNotFoundException {
    try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(saved))) {
      return in.readObject();
    }
  }
}
