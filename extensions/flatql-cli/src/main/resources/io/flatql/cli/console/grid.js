// The Results tab. Only the rows in sight are in the page, so their number does not slow it.
import { element, placeholder } from "./dom.js";
import { counted, isNumeric } from "./format.js";

const ROW_HEIGHT = 28;
const MEASURED_ROWS = 200;
const WIDEST_COLUMN = 48;
const LONGEST_CELL = 200;

export function showGrid(panel, result) {
  const { columns, rows, isWhole } = result;
  if (columns.length === 1 && columns[0].name === "explain" && rows.length === 1) {
    panel.append(element("pre", { class: "text", tabindex: 0 }, rows[0][0]));
    return;
  }
  if (!isWhole) {
    const text = `The statement has more than these ${counted(rows.length, "row")}. A download has them all.`;
    panel.append(element("p", { class: "warning" }, text));
  }
  new Grid(panel, result).draw();
}

class Grid {
  #columns;
  #rows;
  #current = { row: 0, column: 0 };
  #body = element("div", { role: "rowgroup" });
  #wholeCell = element("pre", { class: "whole-cell", hidden: "" });
  #viewport;

  constructor(panel, { columns, rows }) {
    this.#columns = columns;
    this.#rows = rows;
    this.#viewport = element(
      "div",
      {
        class: "grid",
        role: "grid",
        tabindex: 0,
        "aria-label": "Rows",
        "aria-rowcount": rows.length + 1,
        "aria-activedescendant": "current-cell",
        style: { "--columns": this.#widths() },
        onscroll: () => this.draw(),
        onkeydown: (event) => this.#onKey(event),
      },
      this.#header(),
      rows.length ? this.#body : placeholder("No rows"),
    );
    this.#body.style.height = `${rows.length * ROW_HEIGHT}px`;
    panel.append(this.#viewport, this.#wholeCell);
  }

  draw() {
    const first = Math.floor(this.#viewport.scrollTop / ROW_HEIGHT);
    const inSight = this.#rows.slice(first, first + Math.ceil(innerHeight / ROW_HEIGHT));
    this.#body.style.paddingTop = `${first * ROW_HEIGHT}px`;
    this.#body.replaceChildren(...inSight.map((cells, i) => this.#row(cells, first + i)));
  }

  #widths() {
    const sample = this.#rows.slice(0, MEASURED_ROWS).concat(this.#rows.slice(-MEASURED_ROWS));
    const characters = this.#columns.map(({ name, kind }, i) =>
      Math.min(WIDEST_COLUMN, Math.max(name.length, kind.length, ...sample.map((cells) => cells[i]?.length ?? 0))),
    );
    return [String(this.#rows.length).length, ...characters].map((count) => `calc(${count + 1}ch + 24px)`).join(" ");
  }

  #header() {
    const headings = this.#columns.map((column) =>
      element(
        "div",
        { role: "columnheader", class: isNumeric(column) ? "numeric" : "", title: `${column.name} ${column.type}` },
        element("b", {}, column.name),
        element("small", {}, column.type),
      ),
    );
    return element("div", { role: "row", class: "head" }, element("div"), headings);
  }

  #row(cells, row) {
    return element(
      "div",
      { role: "row", "aria-rowindex": row + 2 },
      element("div", { role: "rowheader" }, String(row + 1)),
      cells.map((cell, column) => this.#cell(cell, row, column)),
    );
  }

  #cell(value, row, column) {
    const isCurrent = row === this.#current.row && column === this.#current.column;
    const attributes = {
      role: "gridcell",
      id: isCurrent ? "current-cell" : undefined,
      class: `${isNumeric(this.#columns[column]) ? "numeric" : ""} ${value === null ? "null" : ""}`,
      onclick: () => this.#moveTo(row, column),
    };
    return element("div", attributes, value?.slice(0, LONGEST_CELL).replace(/\r?\n|\r/g, "↵") ?? "NULL");
  }

  #onKey(event) {
    if (this.#rows.length === 0) return;
    const { row, column } = this.#current;
    const page = Math.floor(this.#viewport.clientHeight / ROW_HEIGHT) - 2;
    const target = {
      ArrowUp: [row - 1, column],
      ArrowDown: [row + 1, column],
      ArrowLeft: [row, column - 1],
      ArrowRight: [row, column + 1],
      PageUp: [row - page, column],
      PageDown: [row + page, column],
      Home: [0, column],
      End: [Infinity, column],
    }[event.key];
    if (target) {
      event.preventDefault();
      this.#moveTo(...target);
    } else if (event.key === "c" && (event.ctrlKey || event.metaKey)) {
      navigator.clipboard.writeText(this.#rows[row][column] ?? "");
    }
  }

  #moveTo(wantedRow, wantedColumn) {
    const clamp = (value, least, most) => Math.max(least, Math.min(value, most));
    const row = clamp(wantedRow, 0, this.#rows.length - 1);
    const column = clamp(wantedColumn, 0, this.#columns.length - 1);
    this.#current = { row, column };
    this.#wholeCell.hidden = false;
    this.#wholeCell.textContent = this.#rows[row][column] ?? "NULL";
    const viewport = this.#viewport;
    const room = viewport.clientHeight - viewport.firstChild.offsetHeight;
    viewport.scrollTop = clamp(viewport.scrollTop, (row + 1) * ROW_HEIGHT - room, row * ROW_HEIGHT);
    this.draw();
    viewport.querySelector("#current-cell")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
}
