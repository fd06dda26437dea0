/**
 * The boundary with Apache Arrow: batches enter and leave as record batches, vector roots or IPC
 * streams, with no JVM flag.
 */
@NullMarked
package io.flatql.engine.arrow;

import org.jspecify.annotations.NullMarked;
