/**
 * Constants: number literals, the Java values of parameters and the clock become typed literals.
 */
@NullMarked
package io.flatql.planner.bind.constant;

import org.jspecify.annotations.NullMarked;
