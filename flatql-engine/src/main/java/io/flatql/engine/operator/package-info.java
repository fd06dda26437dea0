/**
 * The operator contract, the operators that hold no more than a batch, and the pacing of checks for
 * cancellation in long loops.
 */
@NullMarked
package io.flatql.engine.operator;

import org.jspecify.annotations.NullMarked;
