/**
 * The command line. Arguments, the environment and a statement enter {@link io.flatql.cli.Main};
 * rows on standard output or in files, and an exit code, leave.
 */
@NullMarked
package io.flatql.cli;

import org.jspecify.annotations.NullMarked;
