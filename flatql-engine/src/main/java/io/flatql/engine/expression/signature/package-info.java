/**
 * Function declarations and overload resolution, shared by scalar, aggregate and window functions:
 * a name and arguments enter, and an implementation with cast arguments leaves.
 */
@NullMarked
package io.flatql.engine.expression.signature;

import org.jspecify.annotations.NullMarked;
