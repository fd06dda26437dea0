/**
 * The one expression evaluator: an expression is compiled against a layout, then batches enter and
 * vectors or row numbers leave.
 */
@NullMarked
package io.flatql.engine.expression;

import org.jspecify.annotations.NullMarked;
