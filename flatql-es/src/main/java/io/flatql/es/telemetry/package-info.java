/** Keeps the requests of a statement within its caller's trace, whichever thread sends them. */
@NullMarked
package io.flatql.es.telemetry;

import org.jspecify.annotations.NullMarked;
