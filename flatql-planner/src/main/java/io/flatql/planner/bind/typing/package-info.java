/**
 * The typing rules that go beyond implicit casts: type names, comparisons, lists and structs. Bound
 * operands enter, and a bound expression leaves.
 */
@NullMarked
package io.flatql.planner.bind.typing;

import org.jspecify.annotations.NullMarked;
