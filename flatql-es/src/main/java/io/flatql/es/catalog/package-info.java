/**
 * Table names enter, and leave as schemas: the indices that a name stands for, with their mappings
 * and settings, cached for each user of the cluster.
 */
@NullMarked
package io.flatql.es.catalog;

import org.jspecify.annotations.NullMarked;
