/**
 * The drivers that turn a scalar lambda into a loop: argument vectors enter, and a result vector
 * leaves.
 */
@NullMarked
package io.flatql.engine.expression.kernel;

import org.jspecify.annotations.NullMarked;
