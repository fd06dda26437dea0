/** The operator contract, and the operators that hold no more than a batch. */
@NullMarked
package io.flatql.engine.operator;

import org.jspecify.annotations.NullMarked;
