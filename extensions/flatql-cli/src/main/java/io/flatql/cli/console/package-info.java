/**
 * The console: a server on loopback for the page in this package's resources, and the few JSON
 * calls that the page makes.
 */
@NullMarked
package io.flatql.cli.console;

import org.jspecify.annotations.NullMarked;
