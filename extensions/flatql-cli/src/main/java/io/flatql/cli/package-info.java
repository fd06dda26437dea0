/**
 * The command line. Arguments, the environment and statements enter {@link io.flatql.cli.Main};
 * rows on standard output or in files, and an exit code, leave. This package chooses between a
 * script, the shell and the console.
 */
@NullMarked
package io.flatql.cli;

import org.jspecify.annotations.NullMarked;
