package io.flatql.es.client;

/** Every endpoint that FlatQL can call. None of them changes data. */
public enum Api {
  SEARCH("POST", "_search"),
  ESQL("POST", "_query"),
  /** The mappings of the fields that {@link Request#withSubject} names. */
  FIELD_MAPPING("GET", "_mapping/field"),
  SETTINGS("GET", "_settings"),
  FIELD_CAPABILITIES("POST", "_field_caps"),
  SEARCH_SHARDS("GET", "_search_shards"),
  /** The aliases, mappings and settings of the target, in one reply. */
  GET_INDEX("GET", ""),
  /** The indices, aliases and data streams that the target names. */
  RESOLVE_INDEX("GET", "_resolve/index"),
  /** What the cluster's state records of the target. Only a user who may monitor it is told. */
  INDEX_METADATA("GET", "_cluster/state/metadata"),
  /** The statement's {@link Requests} closes whatever this opens. */
  OPEN_POINT_IN_TIME("POST", "_pit"),
  CLOSE_POINT_IN_TIME("DELETE", "_pit");

  private final String method;
  private final String name;

  Api(String method, String name) {
    this.method = method;
    this.name = name;
  }

  String method() {
    return method;
  }

  /** The path for an already encoded target, which is empty if the request has none. */
  String path(String target) {
    if (target.isEmpty() || name.isEmpty()) {
      return "/" + target + name;
    }
    return this == RESOLVE_INDEX || this == INDEX_METADATA
        ? "/" + name + "/" + target
        : "/" + target + "/" + name;
  }
}
