/** Many callers of small statements, far from their cluster, beside the same searches by hand. */
@NullMarked
package io.flatql.benchmarks.service;

import org.jspecify.annotations.NullMarked;
