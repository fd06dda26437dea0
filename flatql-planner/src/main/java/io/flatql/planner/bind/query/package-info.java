/** Binds whole queries: WITH, SELECT, VALUES, set operations, ORDER BY and LIMIT. */
@NullMarked
package io.flatql.planner.bind.query;

import org.jspecify.annotations.NullMarked;
