/**
 * Has a source run several steps over one table, where the simpler kinds of work would fetch too
 * much.
 */
@NullMarked
package io.flatql.engine.adaptive.pipeline;

import org.jspecify.annotations.NullMarked;
