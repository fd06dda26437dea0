package io.flatql.cli;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;

/** Words for the failures of files whose message is no more than a path. */
final class IoMessages {
  private IoMessages() {}

  static String of(IOException failure) {
    String message = String.valueOf(failure.getMessage());
    if (failure instanceof NoSuchFileException) {
      return message + ": no such file";
    }
    return failure instanceof AccessDeniedException ? message + ": permission denied" : message;
  }
}
