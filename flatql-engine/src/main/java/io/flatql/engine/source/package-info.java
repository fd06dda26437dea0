/** The interface through which the engine reads tables, and the in-memory source. */
@NullMarked
package io.flatql.engine.source;

import org.jspecify.annotations.NullMarked;
