// One domain's funnel, hops, answers and cheats.
import { get, place } from "./api.js";
import { counted, fill, h, number, percent, problem } from "./dom.js";

export function charts(dataset) {
  const names = Object.keys(dataset.domains);
  if (!names.length) return { element: h("p", { class: "empty" }, "This version has no data.") };
  const id = names.includes(place().domain) ? place().domain : names[0];
  const domain = dataset.domains[id];
  const link = (name) =>
    h(
      "a",
      { href: `#${new URLSearchParams({ tab: "charts", domain: name })}`, "aria-current": name === id && "page" },
      name,
    );
  const figures = get("figures", { id });
  const cards = [
    card("Funnel", Promise.resolve(domain.funnel).then(funnel)),
    card(
      "Hops",
      figures.then(({ hops }) => [
        note("Questions by the length of their chain."),
        shares(hops, (one) => counted(one.hops, "hop"), domain),
      ]),
    ),
    card(
      "Answers",
      figures.then((all) => [
        note(`The commonest of ${counted(all.distinct_answers, "answer")}.`),
        shares(all.answers, (one) => one.answer, domain),
      ]),
    ),
    card("Cheats", get("cheats", { id }).then(cheats)),
  ];
  const facts = domain.visual_facts ? ` on ${counted(domain.visual_facts, "distinct visual fact")},` : "";
  const summary = h(
    "span",
    { class: "quiet" },
    `${counted(domain.questions, "question")}${facts} about ${counted(domain.worlds, "world")}`,
  );
  const heading = h("div", { class: "heading" }, h("nav", { "aria-label": "Domains" }, names.map(link)), summary);
  return {
    element: h("div", { class: "pane" }, h("div", { class: "sheet" }, heading, h("div", { class: "cards" }, cards))),
  };
}

const note = (text) => h("p", { class: "quiet" }, text);

function card(title, content) {
  const body = h("div", {}, note("Counting…"));
  content.then(
    (parts) => fill(body, parts),
    (error) => fill(body, problem(error)),
  );
  return h("section", { class: "card", "aria-label": title }, h("h2", {}, title), body);
}

const bars = (rows) => h("div", { class: "bars" }, rows);
const bar = (label, length, value, lost = 0) => [
  h("span", { title: label }, label),
  h(
    "span",
    { class: "track" },
    h("i", { style: { width: percent(length, 2) } }),
    h("i", { class: "lost", style: { width: percent(lost, 2) } }),
  ),
  h("span", { class: "value" }, value),
];

function shares(rows, label, domain) {
  const most = Math.max(...rows.map((row) => row.count));
  const value = (row) => [number(row.count), h("small", {}, percent(row.count / domain.questions, 1))];
  return bars(rows.map((row) => bar(label(row), row.count / most, value(row))));
}

function funnel(tallies) {
  const lost = (tally) => Object.values(tally.rejected).reduce((sum, count) => sum + count, 0);
  const groups = [...new Set(tallies.map((tally) => tally.unit))].map((unit) => {
    const stages = tallies.filter((tally) => tally.unit === unit);
    const most = Math.max(1, ...stages.map((tally) => tally.kept + lost(tally)));
    const value = (tally) => [number(tally.kept), h("small", {}, lost(tally) > 0 && `−${number(lost(tally))}`)];
    return [
      h("h3", {}, unit),
      stages.map((tally) => bar(tally.stage, tally.kept / most, value(tally), lost(tally) / most)),
    ];
  });
  return [note("What each stage kept, and what it rejected."), bars(groups)];
}

function cheats(audit) {
  if (!audit || audit.unproven === audit.questions) return note("There are no proven questions to try them on.");
  const scores = [
    ...Object.entries(audit.cheats)
      .filter(([, { questions }]) => questions)
      .map(([name, { score }]) => [name, score]),
    ["mean guess rate", audit.mean_guess_rate],
  ];
  return [
    note(`How often a shortcut is right, on ${counted(audit.questions, "question")}. Lower is better.`),
    bars(scores.map(([name, score]) => bar(name, score, percent(score, 1)))),
  ];
}
