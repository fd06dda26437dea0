/** Strategies for joins: which side is fetched first, and where its keys go. */
@NullMarked
package io.flatql.engine.adaptive.join;

import org.jspecify.annotations.NullMarked;
