package io.flatql.generated;

import java.util.List;

/** A SQL type, with the mappings that give it and awkward values of it. */
enum ValueKind {
  TEXT(
      "VARCHAR",
      List.of(
          "a",
          "A",
          "b",
          "ab",
          "a b",
          "New York",
          "new york",
          "York",
          "",
          "---",
          "NONE",
          "a*",
          "a%",
          "7",
          "007",
          "é",
          "ｚ",
          "😀",
          "a rather long value"),
      List.of(
          "'type':'keyword'",
          "'type':'keyword'",
          "'type':'keyword','ignore_above':4",
          "'type':'keyword','normalizer':'lowercase'",
          "'type':'keyword','null_value':'NONE'",
          "'type':'keyword','index':false",
          "'type':'keyword','doc_values':false",
          "'type':'keyword','index':false,'doc_values':false",
          "'type':'text'",
          "'type':'text','fields':{'keyword':{'type':'keyword','ignore_above':256}}",
          "'type':'text','fields':{'keyword':{'type':'keyword','ignore_above':256}}",
          "'type':'text','fields':{'raw':{'type':'keyword','ignore_above':5}}")),
  INTEGER(
      "INTEGER",
      List.of("-3", "-1", "0", "1", "2", "3", "7", "100"),
      List.of(
          "'type':'integer'",
          "'type':'short'",
          "'type':'byte'",
          "'type':'integer','null_value':-1",
          "'type':'integer','index':false",
          "'type':'integer','doc_values':false",
          "'type':'integer','ignore_malformed':true")),
  BIGINT(
      "BIGINT",
      List.of(
          "0",
          "1",
          "2",
          "7",
          "-3",
          "3000000000",
          "9007199254740992",
          "9007199254740993",
          "9223372036854775807",
          "-9223372036854775808"),
      List.of(
          "'type':'long'",
          "'type':'long','null_value':7",
          "'type':'long','index':false,'doc_values':false")),
  DOUBLE(
      "DOUBLE",
      List.of("0.0", "-0.0", "0.5", "1", "2", "-2.25", "7", "1024.125"),
      List.of(
          "'type':'double'",
          "'type':'double','ignore_malformed':true",
          "'type':'double','doc_values':false")),
  FLOAT(
      "FLOAT",
      List.of("0.1", "0.5", "0.3", "1", "2", "-0.0", "-7.7"),
      List.of("'type':'float'", "'type':'float','index':false")),
  BOOLEAN(
      "BOOLEAN",
      List.of("true", "false"),
      List.of("'type':'boolean'", "'type':'boolean','null_value':false")),
  TIMESTAMP(
      "TIMESTAMP",
      List.of(
          "2026-10-01T00:00:00Z",
          "2026-10-01T00:00:00.001Z",
          "2026-10-01T12:00:00Z",
          "2026-10-01T12:00:00.250Z",
          "2026-09-30T23:59:59.999Z",
          "2026-10-25T01:30:00Z",
          "2026-01-01T00:00:00Z",
          "2025-12-31T23:00:00Z",
          "1970-01-01T00:00:00Z"),
      List.of(
          "'type':'date'",
          "'type':'date_nanos'",
          "'type':'date','format':'epoch_millis'",
          "'type':'date','format':'" + Documents.LOG_FORMAT + "'",
          "'type':'date','format':'epoch_second'",
          "'type':'date','format':'basic_date_time'",
          "'type':'date','format':'yyyy-MM-dd HH:mm:ss.SSS||yyyy/MM/dd'",
          "'type':'date','format':'yyyy-MM-dd || yyyy-MM-dd HH:mm:ss.SSS||epoch_millis'",
          "'type':'date_nanos','format':'strict_date||epoch_second'",
          "'type':'date','null_value':'2026-01-01'",
          "'type':'date','doc_values':false")),
  /** The values are in the order of their addresses, which is not that of their text. */
  ADDRESS(
      "IP",
      List.of("::1", "9.255.0.1", "10.0.0.2", "10.0.0.10", "192.168.1.1", "2001:db8::1"),
      List.of(
          "'type':'ip'",
          "'type':'ip','ignore_malformed':true",
          "'type':'ip','null_value':'10.0.0.2'",
          "'type':'ip','index':false",
          "'type':'ip','doc_values':false"));

  final String sqlType;
  final List<String> values;
  final List<String> mappings;

  ValueKind(String sqlType, List<String> values, List<String> mappings) {
    this.sqlType = sqlType;
    this.values = values;
    this.mappings = mappings;
  }

  /** The value as a statement would spell it. */
  String literal(String value) {
    return switch (this) {
      case TEXT -> "'" + value + "'";
      case TIMESTAMP -> "TIMESTAMP '" + value.replace('T', ' ').replace("Z", "") + "'";
      case ADDRESS -> GeneratedStatement.spelt("'" + value + "'", "'" + value + "'::IP");
      default -> value;
    };
  }
}
