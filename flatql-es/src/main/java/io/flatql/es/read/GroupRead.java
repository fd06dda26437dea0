package io.flatql.es.read;

import io.flatql.engine.operator.Operator;
import java.util.function.Supplier;

/** A planned read of one group of indices, which can be opened or described for the explain. */
record GroupRead(Supplier<Operator> opener, Runnable describer) {}
