/**
 * Calendar arithmetic, and dates, timestamps and intervals as text: single values enter and leave.
 */
@NullMarked
package io.flatql.engine.time;

import org.jspecify.annotations.NullMarked;
