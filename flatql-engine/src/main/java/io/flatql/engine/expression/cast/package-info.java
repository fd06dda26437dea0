/** Conversions between types: a vector enters, and a vector of another type leaves. */
@NullMarked
package io.flatql.engine.expression.cast;

import org.jspecify.annotations.NullMarked;
