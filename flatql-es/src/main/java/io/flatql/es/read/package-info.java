/**
 * Answers the engine's offers of work, and chooses among the ways of reading: hits, pages of ES|QL
 * and buckets. None of those calls another.
 */
@NullMarked
package io.flatql.es.read;

import org.jspecify.annotations.NullMarked;
