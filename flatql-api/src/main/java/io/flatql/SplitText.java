package io.flatql;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.NotSerializableException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** Splits as text: serialised, compressed and in Base64. */
final class SplitText {
  /** Text from a queue must not bring any class to life but FlatQL's own and the JDK's values. */
  private static final ObjectInputFilter VALUES_ONLY =
      ObjectInputFilter.Config.createFilter(
          "io.flatql.**;java.lang.*;java.math.*;java.time.*;java.util.*;"
              + "java.sql.Date;java.sql.Timestamp;!*");

  private SplitText() {}

  static String encode(Serializable value) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream objects = new ObjectOutputStream(new GZIPOutputStream(bytes))) {
      objects.writeObject(value);
    } catch (NotSerializableException local) {
      throw new FlatQLException(
          FlatQLException.Code.NOT_SPLITTABLE,
          "The statement cannot be split: a table of application data, or a query built with the"
              + " client, exists in this JVM only. Use SQL, and parameters for the data");
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes.toByteArray());
  }

  static <T> T decode(String text, Class<T> type) {
    try (ObjectInputStream objects =
        new ObjectInputStream(
            new GZIPInputStream(
                new ByteArrayInputStream(Base64.getUrlDecoder().decode(text.strip()))))) {
      objects.setObjectInputFilter(VALUES_ONLY);
      return type.cast(objects.readObject());
    } catch (IOException
        | ClassNotFoundException
        | IllegalArgumentException
        | ClassCastException failure) {
      throw new FlatQLException(
          FlatQLException.Code.INVALID_PARAMETER,
          "The text is not what encode() gives in this version of FlatQL: " + failure);
    }
  }
}
