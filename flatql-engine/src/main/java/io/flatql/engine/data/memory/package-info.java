/**
 * The memory that statements share. Operators hold reservations, which add up to an account for
 * each part of a run, to the memory of one statement, and to the budget. A statement that cannot
 * have what it needs waits in the admission queue. The budget's monitor guards all of this state,
 * and no thread waits while it holds that monitor.
 */
@NullMarked
package io.flatql.engine.data.memory;

import org.jspecify.annotations.NullMarked;
