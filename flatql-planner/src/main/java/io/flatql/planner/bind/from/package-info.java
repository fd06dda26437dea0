/** Binds a FROM clause: tables, table functions and joins. */
@NullMarked
package io.flatql.planner.bind.from;

import org.jspecify.annotations.NullMarked;
