package moadrift.bridge;

import moadrift.core.Block;
import moadrift.core.Detector;
import moadrift.loop.Labels;
import moadrift.loop.EventSink;
import moadrift.loop.Pipeline;
import moadrift.loop.Stopwatch;
import moadrift.loop.Stopwatch.Role;

/** A Python pipeline. It moves the stopwatch itself, and all time outside its roles is crossing. */
public record PythonPipeline(
    Handle<Python.DetectorPort> handle, Detector detector, Stopwatch stopwatch)
    implements Pipeline {

  @Override
  public void train(Block training) {
    port().train(SharedBlock.send(training));
  }

  @Override
  public double[] advance(Block rows, EventSink events) {
    stopwatch.switchTo(Role.BRIDGE);
    double[] predictions = port().advance(SharedBlock.send(rows), events, stopwatch);
    stopwatch.switchTo(Role.IDLE);
    return predictions;
  }

  @Override
  public void receive(Labels labels, EventSink events) {
    stopwatch.switchTo(Role.BRIDGE);
    port().receive(labels.rows(), labels.values(), events, stopwatch);
    stopwatch.switchTo(Role.IDLE);
  }

  @Override
  public double[] peek(Block rows) {
    return port().peek(SharedBlock.send(rows));
  }

  @Override
  public int reach() {
    return port().reach();
  }

  @Override
  public void release() {
    detector.release();
  }

  private Python.PipelinePort port() {
    return (Python.PipelinePort) handle.port();
  }
}
