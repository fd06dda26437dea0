/**
 * Expressions of ES|QL as a tree, which function handles give and the Elasticsearch source writes.
 */
@NullMarked
package io.flatql.planner.esql;

import org.jspecify.annotations.NullMarked;
