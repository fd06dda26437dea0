// Figures and columns in words.

const NUMERIC_KINDS = ["TINYINT", "SMALLINT", "INTEGER", "BIGINT", "FLOAT", "DOUBLE", "DECIMAL"];

export const isNumeric = (column) => NUMERIC_KINDS.includes(column.kind);

export const isTemporal = (column) => column.kind === "DATE" || column.kind === "TIMESTAMP";

export const grouped = (number) => number.toLocaleString("en");

export const counted = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;

export function duration(millis) {
  return millis < 1000 ? `${millis.toFixed(millis < 10 ? 1 : 0)} ms` : `${(millis / 1000).toFixed(1)} s`;
}

export function size(bytes) {
  if (bytes < 1e3) return `${bytes} B`;
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/** A table with its alias, as a statement has it. */
export const aliasLabel = ({ table, alias }) => (table === alias ? table : `${table} ${alias}`);

/** The name of a constant, such as SCHEMA_CHECK. */
export const words = (constant) => constant.toLowerCase().replaceAll("_", " ");
