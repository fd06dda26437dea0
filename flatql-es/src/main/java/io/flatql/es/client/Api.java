package io.flatql.es.client;

import io.flatql.engine.trace.RequestPurpose;

/** Every endpoint that FlatQL can call. None of them changes data. */
public enum Api {
  SEARCH("POST", "_search", RequestPurpose.READ),
  ESQL("POST", "_query", RequestPurpose.READ),
  /** The mappings of the fields that {@link Request#withSubject} names. */
  FIELD_MAPPING("GET", "_mapping/field", RequestPurpose.SCHEMA),
  SETTINGS("GET", "_settings", RequestPurpose.SCHEMA),
  FIELD_CAPABILITIES("POST", "_field_caps", RequestPurpose.SCHEMA),
  SEARCH_SHARDS("GET", "_search_shards", RequestPurpose.GUARD),
  /** The aliases, mappings and settings of the target, in one reply. */
  GET_INDEX("GET", "", RequestPurpose.SCHEMA),
  /** The indices, aliases and data streams that the target names. */
  RESOLVE_INDEX("GET", "_resolve/index", RequestPurpose.SCHEMA),
  OPEN_POINT_IN_TIME("POST", "_pit", RequestPurpose.POINT_IN_TIME),
  CLOSE_POINT_IN_TIME("DELETE", "_pit", RequestPurpose.POINT_IN_TIME);

  private final String method;
  private final String name;
  private final RequestPurpose usualPurpose;

  Api(String method, String name, RequestPurpose usualPurpose) {
    this.method = method;
    this.name = name;
    this.usualPurpose = usualPurpose;
  }

  RequestPurpose usualPurpose() {
    return usualPurpose;
  }

  String method() {
    return method;
  }

  /** The path for an already encoded target, which is empty if the request has none. */
  String path(String target) {
    if (target.isEmpty() || name.isEmpty()) {
      return "/" + target + name;
    }
    return this == RESOLVE_INDEX ? "/" + name + "/" + target : "/" + target + "/" + name;
  }
}
