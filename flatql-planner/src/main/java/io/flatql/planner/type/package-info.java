/** SQL types, and the rules by which one becomes another. */
@NullMarked
package io.flatql.planner.type;

import org.jspecify.annotations.NullMarked;
