/**
 * What passes between the planner and the runner. The planner returns a {@link
 * io.flatql.engine.stage.Staged} plan with questions, and the runner adds their answers to the
 * facts.
 */
@NullMarked
package io.flatql.engine.stage;

import org.jspecify.annotations.NullMarked;
