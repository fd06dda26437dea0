package io.flatql.es.decode;

import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;

/** Appends the value at a parser's current token, as its field's type holds it. */
interface ValueReader {
  /**
   * Reads one value that is neither null nor an array. It appends nothing for one that means NULL.
   *
   * @return false if the value is malformed; the parser is then still on its first token
   */
  boolean read(JsonParser parser) throws IOException;
}
