package moadrift.core;

/** A model's predictions for consecutive rows, with its class probabilities where it can tell. */
public record Forecast(double[] predictions, Probabilities probabilities) {}
