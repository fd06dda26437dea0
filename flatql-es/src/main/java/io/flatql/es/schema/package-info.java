/**
 * Table names enter, and leave as tables whose columns are cached, sampled for lists and checked
 * against the cluster.
 */
@NullMarked
package io.flatql.es.schema;

import org.jspecify.annotations.NullMarked;
