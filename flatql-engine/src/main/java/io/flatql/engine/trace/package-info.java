/** What a statement did while it ran, gathered for its explain. */
@NullMarked
package io.flatql.engine.trace;

import org.jspecify.annotations.NullMarked;
