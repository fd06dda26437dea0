/**
 * Files as tables. A path from the command line enters {@link io.flatql.cli.files.FileTables}, and
 * a relation with a copy of the file's rows leaves. No statement can reach this package.
 */
@NullMarked
package io.flatql.cli.files;

import org.jspecify.annotations.NullMarked;
