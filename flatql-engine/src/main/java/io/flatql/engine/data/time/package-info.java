/**
 * Calendar arithmetic, and dates, timestamps and intervals as text: single values enter and leave.
 */
@NullMarked
package io.flatql.engine.data.time;

import org.jspecify.annotations.NullMarked;
