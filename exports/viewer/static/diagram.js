// The chain from left to right, with its decoys beneath it.
import { classes, h, percent, svg } from "./dom.js";

const ROW = 46;
const DECOY_ROW = 30;
const HEAD = 24;
const STOP_SHARE = 0.84;

export function diagram({ stops, moves }) {
  const columns = Math.max(...stops.map((stop) => stop.column)) + 1;
  const rows = rowsOf(stops);
  const realRows = Math.max(...rows.filter((_, index) => !stops[index].decoy)) + 1;
  const middle = (index) =>
    HEAD + (stops[index].decoy ? realRows * ROW + 4 + (rows[index] + 0.5) * DECOY_ROW : (rows[index] + 0.5) * ROW);
  const height = Math.max(...stops.map((_, index) => middle(index))) + ROW / 2;
  const width = columns - 1 + STOP_SHARE;
  const across = (column) => ({ left: percent(column / width, 2), width: percent(STOP_SHARE / width, 2) });

  const edges = stops.flatMap((stop, index) =>
    stop.after.map((earlier) => {
      const [from, to, bend] = [stops[earlier].column + STOP_SHARE, stop.column, stop.column - (1 - STOP_SHARE) / 2];
      const [y1, y2] = [middle(earlier), middle(index)];
      const d = `M${from} ${y1}H${to - 1 + STOP_SHARE}C${bend} ${y1} ${bend} ${y2} ${to} ${y2}`;
      return svg("path", { d, class: classes(stop.decoy && "decoy") });
    }),
  );
  const heads = Array.from({ length: columns }, (_, column) => {
    const here = stops.filter((stop) => stop.column === column && !stop.decoy);
    const text =
      [...new Set(here.map((stop) => (stop.step === null ? "" : relation(moves[stop.step]))))]
        .filter(Boolean)
        .join(" / ") || "start";
    return h("span", { class: "relation", title: text, style: across(column) }, text);
  });
  const boxes = stops.map((stop, index) =>
    h(
      "button",
      {
        type: "button",
        class: classes("stop", stop.kind, stop.decoy && "decoy"),
        style: {
          ...across(stop.column),
          top: `${middle(index)}px`,
          "--badge": `var(--${moves[stop.step]?.seen_in ?? "quiet"})`,
        },
        title: [stop.decoy && "Decoy", stop.label, stop.caption].filter(Boolean).join(" · "),
        tabindex: -1,
        "data-steps": stop.step,
        "data-badge": stop.step !== null && !stop.decoy && stop.step + 1,
      },
      h("b", {}, stop.label),
      stop.caption && (!stop.decoy || stop.caption.startsWith("image ")) && h("small", {}, stop.caption),
    ),
  );
  const lines = svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, preserveAspectRatio: "none", "aria-hidden": "true" },
    edges,
  );
  const style = { height: `${height}px`, "min-width": `${columns * 118}px`, "max-width": `${columns * 240}px` };
  return h("div", { class: "diagram" }, h("div", { style }, lines, heads, boxes));
}

/** The arrow points from the fact's subject to its object. */
const relation = ({ predicate, inverse }) => (!predicate ? "so" : inverse ? `← ${predicate}` : `${predicate} →`);

/** Each stop takes the first free row from that of the stop that leads to it. Starts and decoys have their own. */
function rowsOf(stops) {
  const taken = new Set();
  const rows = [];
  let starts = 0;
  for (const stop of stops) {
    const earlier = stop.after.find((index) => stops[index].decoy === stop.decoy);
    const isStart = !stop.decoy && stop.step === null;
    let row = isStart ? starts++ : earlier === undefined ? 0 : rows[earlier];
    while (taken.has(`${stop.decoy} ${stop.column} ${row}`)) row += 1;
    taken.add(`${stop.decoy} ${stop.column} ${row}`);
    rows.push(row);
  }
  return rows;
}
