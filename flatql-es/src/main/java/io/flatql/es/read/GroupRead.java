package io.flatql.es.read;

import io.flatql.engine.operator.Operator;
import java.util.function.Supplier;

/** One group of indices' share of some work, to be opened or only described. */
record GroupRead(Supplier<Operator> opener, Runnable describer) {}
