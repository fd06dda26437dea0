/**
 * Runs what the planner returns, and decides nothing: it answers the planner's questions, opens the
 * operators of each physical plan, and records their rows and time.
 */
@NullMarked
package io.flatql.engine.exec;

import org.jspecify.annotations.NullMarked;
