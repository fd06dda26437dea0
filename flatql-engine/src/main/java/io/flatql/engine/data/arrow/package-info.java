/**
 * The boundary with Apache Arrow: batches enter and leave as record batches, vector roots or IPC
 * streams, with no JVM flag.
 */
@NullMarked
package io.flatql.engine.data.arrow;

import org.jspecify.annotations.NullMarked;
