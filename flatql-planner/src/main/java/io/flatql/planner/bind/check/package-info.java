/** The errors that binding raises, and the limits on the size of a statement. */
@NullMarked
package io.flatql.planner.bind.check;

import org.jspecify.annotations.NullMarked;
