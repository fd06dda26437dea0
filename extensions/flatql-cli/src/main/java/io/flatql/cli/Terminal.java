package io.flatql.cli;

import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.util.Map;

/** All that the command takes from its process, beside the arguments. */
record Terminal(
    InputStream in,
    OutputStream out,
    PrintWriter err,
    Map<String, String> environment,
    boolean inIsInteractive,
    boolean outIsInteractive,
    boolean errIsInteractive) {}
