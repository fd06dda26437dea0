package io.flatql.cli;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;

/** Words for the failures of files whose message is no more than a path. */
final class IoMessages {
  private IoMessages() {}

  static String of(IOException failure) {
    String message = String.valueOf(failure.getMessage());
    if (failure instanceof NoSuchFileException) {
      return message + ": no such file";
    }
    if (failure instanceof FileAlreadyExistsException exists) {
      return exists.getFile() + " already exists. Choose another name, or add --overwrite";
    }
    return failure instanceof AccessDeniedException ? message + ": permission denied" : message;
  }
}
