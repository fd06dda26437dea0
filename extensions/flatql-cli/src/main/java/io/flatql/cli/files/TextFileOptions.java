package io.flatql.cli.files;

import java.nio.charset.Charset;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * How to read a text file, where the file itself cannot say.
 *
 * @param dateOrder how to read 01/02/2026, if the user has said
 * @param decimalMark how to read 1.234, if the user has said
 * @param allText whether no text is read as a number, a date or a boolean
 * @param notes is told why a column that looks like numbers or dates stays text
 */
public record TextFileOptions(
    Charset encoding,
    @Nullable DateOrder dateOrder,
    @Nullable DecimalMark decimalMark,
    boolean allText,
    Consumer<String> notes) {}
