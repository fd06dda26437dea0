/** Whole or failed: statements against a cluster that fails, changes, stalls or is shared. */
@NullMarked
package io.flatql.resilience;

import org.jspecify.annotations.NullMarked;
