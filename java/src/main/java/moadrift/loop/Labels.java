package moadrift.loop;

/** The oracle's answer: the labels of the given rows, counted from the stream's first. */
public record Labels(long[] rows, double[] values) {}
