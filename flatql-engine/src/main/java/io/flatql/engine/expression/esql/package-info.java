/**
 * Translates expressions to ES|QL. A translation gives the engine's value, or else ES|QL warns of a
 * row that it could not compute.
 */
@NullMarked
package io.flatql.engine.expression.esql;

import org.jspecify.annotations.NullMarked;
