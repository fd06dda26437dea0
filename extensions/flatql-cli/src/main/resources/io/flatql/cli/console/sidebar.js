// The list of tables, each of which opens to its columns, and the list of examples.
import { call } from "./api.js";
import { byId, element } from "./dom.js";
import * as editor from "./editor.js";
import { counted } from "./format.js";

/** A cluster can have many thousands of indices. The filter finds the rest. */
const MOST_TABLES = 300;

const note = (text) => element("p", { class: "muted" }, text);

function label({ name, type }) {
  return [element("span", { class: "name", title: name }, name), element("small", { title: type }, type)];
}

/** `run` is given the statement that shows a table's first rows. */
export async function showTables(run) {
  try {
    const tables = await call("tables");
    const list = () => listTables(tables, run);
    byId("filter").addEventListener("input", list);
    list();
  } catch (error) {
    byId("tables").replaceChildren(note(error.message));
  }
}

export function showExamples(examples, run) {
  byId("examples-heading").hidden = examples.length === 0;
  const title = (sql) => sql.split("\n")[0].replace(/^--\s*/, "");
  byId("examples").replaceChildren(...examples.map((sql) => element("button", { onclick: () => run(sql) }, title(sql))));
}

function listTables(tables, run) {
  const wanted = byId("filter").value.trim().toLowerCase();
  const matching = tables.filter(({ name }) => name.toLowerCase().includes(wanted));
  const list = byId("tables");
  list.replaceChildren(...matching.slice(0, MOST_TABLES).map((table) => tableItem(table, run)));
  if (matching.length === 0) list.append(note("No tables"));
  if (matching.length > MOST_TABLES) list.append(note(`${counted(matching.length, "table")} in all. Type to filter them.`));
}

function tableItem(table, run) {
  const columns = element("div", { class: "columns" }, note("Loading…"));
  const ontoggle = async ({ target }) => {
    if (target.open) columns.replaceChildren(...(await columnItems(table, run)));
  };
  return element("details", { ontoggle }, element("summary", {}, label(table)), columns);
}

async function columnItems(table, run) {
  try {
    const columns = await call("columns", { table: table.name });
    return [
      ...columns.map((column) => element("button", { onclick: () => editor.insert(column.sql) }, label(column))),
      element("button", { class: "keyword", onclick: () => run(`SELECT * FROM ${table.sql} LIMIT 100`) }, "Show 100 rows"),
    ];
  } catch (error) {
    return [note(error.message)];
  }
}
