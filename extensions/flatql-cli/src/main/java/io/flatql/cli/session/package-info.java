/**
 * What scripts, the shell and the console share: cutting text into statements, and running them
 * with the parameters, file tables and limits of the command line.
 */
@NullMarked
package io.flatql.cli.session;

import org.jspecify.annotations.NullMarked;
