/** Conditions enter, and leave as Query DSL, each graded exact, superset or not pushable. */
@NullMarked
package io.flatql.es.pushdown;

import org.jspecify.annotations.NullMarked;
