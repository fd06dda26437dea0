/**
 * The immutable syntax tree of a statement. The parser and the fluent API build it; the binder
 * reads it. Names are unresolved, nothing is typed, and every node knows its place in the text.
 */
@NullMarked
package io.flatql.planner.syntax;

import org.jspecify.annotations.NullMarked;
