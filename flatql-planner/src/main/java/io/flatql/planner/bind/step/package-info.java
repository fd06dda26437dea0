/**
 * Plans the steps of one query level. The aggregates, window functions and subqueries that its
 * expressions hold are collected here, and then stacked on its input in order.
 */
@NullMarked
package io.flatql.planner.bind.step;

import org.jspecify.annotations.NullMarked;
