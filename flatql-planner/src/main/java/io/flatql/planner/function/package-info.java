/**
 * What is known of a function once its name has been looked up: its identity and its traits. The
 * engine declares the functions; everything else asks these types and never compares names.
 */
@NullMarked
package io.flatql.planner.function;

import org.jspecify.annotations.NullMarked;
