/**
 * Runs statements over batches of columns. Its packages lie in five layers, and none uses a layer
 * above its own. From the top:
 *
 * <ol>
 *   <li>Statements: {@code statement} takes one from syntax to rows, with the names in {@code
 *       function}; {@code adaptive} makes its {@code physical} plan a {@code stage} at a time,
 *       {@code exec} runs that, and {@code split} cuts a statement into shares.
 *   <li>Sources: {@code source} is what a store of tables implements, and {@code trace} is what it
 *       reports for the explain.
 *   <li>Operators: {@code operator} has the contract and the simple ones; {@code join}, {@code
 *       aggregate}, {@code window} and {@code sort} hold rows, and put them in {@code spill} when
 *       memory is short.
 *   <li>Expressions: {@code expression} evaluates them, calling {@code scalar} functions and {@code
 *       cast}s. A function is a {@code signature} and a {@code kernel}; {@code text} has the
 *       algorithms on single texts.
 *   <li>Data and resources, in {@code data}: {@code vector} is the batches, {@code key} their
 *       equality, {@code time} their calendar and {@code arrow} their outside form; {@code memory}
 *       and {@code context} are what a statement may use.
 * </ol>
 */
@NullMarked
package io.flatql.engine;

import org.jspecify.annotations.NullMarked;
