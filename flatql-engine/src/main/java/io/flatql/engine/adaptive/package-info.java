/**
 * Turns an optimised plan into a physical one, in stages. It sends no request and runs no stage: it
 * asks the runner. Each choice is a strategy in one of the packages below.
 */
@NullMarked
package io.flatql.engine.adaptive;

import org.jspecify.annotations.NullMarked;
