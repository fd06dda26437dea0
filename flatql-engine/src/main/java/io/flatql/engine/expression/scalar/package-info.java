/**
 * The scalar functions and operators, each declared once with its signatures, kernels and help: a
 * name enters, and a declaration or a kernel leaves.
 */
@NullMarked
package io.flatql.engine.expression.scalar;

import org.jspecify.annotations.NullMarked;
