/**
 * The one exception that every stage throws, with its code, its place in the statement, and help in
 * wording it.
 */
@NullMarked
package io.flatql.planner.error;

import org.jspecify.annotations.NullMarked;
