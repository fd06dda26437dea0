/** Strategies that see a whole statement, and rewrite it before its nodes are planned. */
@NullMarked
package io.flatql.engine.adaptive.statement;

import org.jspecify.annotations.NullMarked;
