/** Has the cluster aggregate a scan, and checks that the buckets are exact. */
@NullMarked
package io.flatql.es.read.buckets;

import org.jspecify.annotations.NullMarked;
