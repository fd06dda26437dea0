/** The interactive shell, on JLine: editing, completion, history and the backslash commands. */
@NullMarked
package io.flatql.cli.shell;

import org.jspecify.annotations.NullMarked;
