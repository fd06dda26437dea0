/** The one exception that every stage throws, with its code and its place in the statement. */
@NullMarked
package io.flatql.planner.error;

import org.jspecify.annotations.NullMarked;
