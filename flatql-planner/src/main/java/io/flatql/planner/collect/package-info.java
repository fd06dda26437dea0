/** The list operations that the JDK has only through streams, which are slow to start. */
@NullMarked
package io.flatql.planner.collect;

import org.jspecify.annotations.NullMarked;
