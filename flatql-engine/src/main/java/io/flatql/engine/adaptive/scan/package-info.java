/** Reading one table: its estimates, the join keys that narrow it, and the work offered to it. */
@NullMarked
package io.flatql.engine.adaptive.scan;

import org.jspecify.annotations.NullMarked;
