/**
 * Turns SQL text into an optimised logical plan, knowing nothing of how tables are read.
 *
 * <p>A statement passes through {@code parser}, {@code bind} and {@code optimize}. The parser gives
 * a tree of {@code syntax}, and the other two a {@code plan}, made of {@code expression}s that each
 * have a {@code type}. {@code coercion} decides where casts go, {@code catalog} is what the planner
 * asks of the modules above it, and {@code error} is how any stage fails.
 */
@NullMarked
package io.flatql.planner;

import org.jspecify.annotations.NullMarked;
