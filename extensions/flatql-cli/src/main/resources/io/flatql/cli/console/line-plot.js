// One plot of lines. The pointer and the arrow keys move a cursor, whose values the legend shows.
import { dot, element, hue, muted, svgElement } from "./dom.js";

const MARGIN = { left: 52, right: 12, top: 8, bottom: 24 };
const TICK_SPACING = { x: 160, y: 48 };
const DAY = 86_400_000;

const compact = (value) => value.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 4 });

/** Each series has a label, a hue, and points in the order of x. A y that is not finite is a gap. */
export function linePlot(title, series, isTime, { width, height }) {
  const points = series.flatMap((line) => line.points);
  const stops = [...new Map(points.map((point) => [point.x, point])).values()].sort((a, b) => a.x - b.x);
  const yTicks = roundTicks(points.map(({ y }) => y).filter(Number.isFinite), height / TICK_SPACING.y);
  const toX = scale(stops[0].x, stops.at(-1).x, MARGIN.left, width - MARGIN.right);
  const toY = scale(yTicks[0], yTicks.at(-1), height - MARGIN.bottom, MARGIN.top);

  const legend = element("div", { class: "legend" });
  const cursor = svgElement("line", { class: "cursor", y1: MARGIN.top, y2: height - MARGIN.bottom });
  let current;
  const moveTo = (index) => {
    current = Math.max(0, Math.min(index, stops.length - 1));
    const { x, xText } = stops[current];
    cursor.setAttribute("transform", `translate(${toX(x)})`);
    legend.replaceChildren(element("h2", {}, title), muted(xText), ...series.map((line) => legendEntry(line, x)));
  };
  moveTo(Infinity);

  const svg = svgElement(
    "svg",
    {
      width,
      height,
      tabindex: 0,
      role: "img",
      "aria-label": title,
      onpointermove: ({ offsetX }) => moveTo(nearest(stops, (stop) => Math.abs(toX(stop.x) - offsetX))),
      onkeydown: ({ key }) => moveTo(current + ({ ArrowLeft: -1, ArrowRight: 1 }[key] ?? 0)),
    },
    yTicks.map((tick) => [
      svgElement("line", { x1: MARGIN.left, x2: width - MARGIN.right, y1: toY(tick), y2: toY(tick) }),
      svgElement("text", { x: MARGIN.left - 8, y: toY(tick) + 4, "text-anchor": "end" }, compact(tick)),
    ]),
    xLabels(stops, isTime, toX, height),
    cursor,
    series.map((line) => svgElement("path", { class: hue(line.hue), d: pathOf(line.points, toX, toY) })),
  );
  return element("div", { class: "plot" }, legend, svg);
}

const scale = (least, most, from, to) => (value) => from + ((value - least) / (most - least)) * (to - from);

const nearest = (items, distance) => items.reduce((best, item, i) => (distance(item) < distance(items[best]) ? i : best), 0);

function legendEntry({ label, hue: index, points }, x) {
  const value = points.find((point) => point.x === x)?.yText ?? "–";
  return element("span", {}, dot(index), label && `${label} `, element("b", {}, value));
}

/** About that many round values, which enclose zero and all the given ones. */
function roundTicks(values, count) {
  const least = Math.min(0, ...values);
  const most = Math.max(0, ...values) || Number(least === 0);
  const rough = (most - least) / count;
  const step = [1, 2, 5, 10].map((factor) => factor * 10 ** Math.floor(Math.log10(rough))).find((size) => size >= rough);
  const first = Math.floor(least / step);
  return Array.from({ length: Math.ceil(most / step) - first + 1 }, (_, i) => (first + i) * step);
}

function xLabels(stops, isTime, toX, height) {
  const wholeDays = stops.every(({ x }) => x % DAY === 0);
  const text = ({ xText }) => (isTime ? xText.slice(0, wholeDays ? 10 : 19).replace("T", " ") : xText);
  const end = toX(stops.at(-1).x) - TICK_SPACING.x / 2;
  let free = 0;
  return stops.map((stop, i) => {
    const x = toX(stop.x);
    if (x < free || x > end) return undefined;
    free = x + TICK_SPACING.x;
    return svgElement("text", { x, y: height - 6, "text-anchor": i ? "middle" : "start" }, text(stop));
  });
}

function pathOf(points, toX, toY) {
  const isDrawn = (i) => Number.isFinite(points[i]?.y);
  // The "h0" draws a point that has gaps on both sides as a dot.
  const command = ({ x, y }, i) => (isDrawn(i - 1) ? `L${toX(x)},${toY(y)}` : `M${toX(x)},${toY(y)}h0`);
  return points.map((point, i) => (isDrawn(i) ? command(point, i) : "")).join("");
}
