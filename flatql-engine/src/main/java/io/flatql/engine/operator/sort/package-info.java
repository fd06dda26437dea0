/** The one sort: rows enter in any order and leave in key order, ties as they came. */
@NullMarked
package io.flatql.engine.operator.sort;

import org.jspecify.annotations.NullMarked;
