package io.flatql.es.read;

import io.flatql.engine.operator.Operator;
import java.util.function.Supplier;

/**
 * A planned read of one group of indices, which can be opened or described for the explain.
 *
 * @param fetchesRows whether the indices cannot do the work that other groups do
 */
record GroupRead(Supplier<Operator> opener, Runnable describer, boolean fetchesRows) {
  GroupRead(Supplier<Operator> opener, Runnable describer) {
    this(opener, describer, false);
  }
}
