/** What the planner needs from the modules above it: tables, functions and constant evaluation. */
@NullMarked
package io.flatql.planner.catalog;

import org.jspecify.annotations.NullMarked;
