/**
 * Algorithms on single texts, such as LIKE, regular expressions, JSON paths and IP blocks: Java
 * values enter and leave.
 */
@NullMarked
package io.flatql.engine.expression.text;

import org.jspecify.annotations.NullMarked;
