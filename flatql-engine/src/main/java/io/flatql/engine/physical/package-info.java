/**
 * The plan that runs. Every choice has been made in it: what each source is asked, which side of a
 * join is built, and which rows come from an earlier stage.
 */
@NullMarked
package io.flatql.engine.physical;

import org.jspecify.annotations.NullMarked;
