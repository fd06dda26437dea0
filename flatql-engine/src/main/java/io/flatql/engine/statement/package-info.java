/**
 * Takes one statement from its syntax tree to its batches: bind, optimise, run, and run again if
 * the schema moved.
 */
@NullMarked
package io.flatql.engine.statement;

import org.jspecify.annotations.NullMarked;
