// The Chart tab: finds out whether the result's shape suits lines or bars, and draws the bars.
import { HUES, bar, element, hue, placeholder } from "./dom.js";
import { isNumeric, isTemporal } from "./format.js";
import { linePlot } from "./line-plot.js";

const MOST_BARS = 100;
const MOST_POINTS = 50_000;
const MOST_MEASURES = 4;
const PLOT_MARGIN = 64;
const UNSUITED = `A chart needs a column of numbers, and one row for each time, number or label.
  Group by a time for a line, by a time and a label for up to ${HUES} lines, or by a label for up to ${MOST_BARS} bars.`;

const numberOf = (cell) => (cell === null ? NaN : Number(cell));

export function showChart(panel, { columns, rows, isWhole }) {
  const all = columns.map((column, index) => ({ ...column, index }));
  const axis = all.find(isTemporal) ?? (all.every(isNumeric) ? all[0] : undefined);
  const labels = all.filter((column) => column !== axis && !isNumeric(column));
  const measures = all.filter((column) => column !== axis && isNumeric(column)).slice(0, MOST_MEASURES);
  const suits = isWhole && measures.length > 0 && rows.length > 0 && rows.length <= MOST_POINTS;
  const chart = suits && (axis ? lines(panel, rows, axis, labels, measures) : bars(rows, labels, measures));
  panel.append(chart || placeholder(UNSUITED));
}

const labelOf = (cells, labels) => labels.map(({ index }) => cells[index] ?? "NULL").join(" · ");

/** Each measure has a plot of its own, since their scales may be far apart. */
function lines(panel, rows, axis, labels, measures) {
  const position = (cells) => (isTemporal(axis) ? Date.parse : numberOf)(cells[axis.index]);
  const placed = rows.filter((cells) => Number.isFinite(position(cells))).sort((a, b) => position(a) - position(b));
  const groups = [...Map.groupBy(placed, (cells) => labelOf(cells, labels))];
  const repeatsPosition = groups.some(([, group]) => new Set(group.map(position)).size < group.length);
  if (groups.length > HUES || placed.length <= groups.length || repeatsPosition) return undefined;

  const size = {
    width: panel.clientWidth - PLOT_MARGIN / 2,
    height: Math.max(130, (panel.clientHeight - PLOT_MARGIN / 2) / measures.length - PLOT_MARGIN / 2),
  };
  const plots = measures.map(({ name, index }, measure) => {
    const series = groups.map(([label, group], i) => ({
      label,
      hue: labels.length ? i : measure,
      points: group.map((cells) => ({
        x: position(cells),
        y: numberOf(cells[index]),
        xText: cells[axis.index],
        yText: cells[index] ?? "NULL",
      })),
    }));
    return linePlot(`${name} by ${axis.name}`, series, isTemporal(axis), size);
  });
  return element("div", {}, plots);
}

function bars(rows, labels, measures) {
  if (rows.length > MOST_BARS) return undefined;
  const ranges = measures.map(({ index }) => {
    const values = rows.map((cells) => numberOf(cells[index])).filter(Number.isFinite);
    const least = Math.min(0, ...values);
    return { least, span: Math.max(0, ...values) - least || 1 };
  });
  const valueCell = (cell, measure) => {
    const value = numberOf(cell);
    if (!Number.isFinite(value)) return element("div", { class: "muted" }, cell ?? "NULL");
    const { least, span } = ranges[measure];
    const notation = Math.abs(value) >= 1e6 ? "compact" : "standard";
    return element(
      "div",
      { class: "value", title: cell },
      bar((Math.min(0, value) - least) / span, Math.abs(value) / span, hue(measure)),
      element("span", {}, value.toLocaleString("en", { notation, maximumSignificantDigits: 6 })),
    );
  };
  return element(
    "div",
    { class: "bars", style: { "grid-template-columns": `max-content repeat(${measures.length}, 1fr)` } },
    element("h2", {}, labels.map(({ name }) => name).join(" · ")),
    measures.map(({ name }) => element("h2", {}, name)),
    rows.map((cells) => [
      element("div", { class: "label" }, labelOf(cells, labels)),
      measures.map(({ index }, measure) => valueCell(cells[index], measure)),
    ]),
  );
}
