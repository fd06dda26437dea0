/** The JSON in which splits travel between JVMs and wait in the folder of an unfinished export. */
@NullMarked
package io.flatql.internal.split;

import org.jspecify.annotations.NullMarked;
