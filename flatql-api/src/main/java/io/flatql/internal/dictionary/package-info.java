/** Not API. Ways to load dictionaries enter, and rows that are fresh enough leave. */
@NullMarked
package io.flatql.internal.dictionary;

import org.jspecify.annotations.NullMarked;
