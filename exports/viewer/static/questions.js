// The list of questions, and the open one beside it.
import { get, latestOnly, place, remember } from "./api.js";
import { counted, fill, h, key, problem, tag } from "./dom.js";
import { listing } from "./listing.js";
import { revealButton, sample } from "./sample.js";

export function questions(dataset) {
  const pane = h("div", { class: "pane" });
  const run = latestOnly();
  const list = listing({ noun: "question", filters: [...Object.keys(dataset.facets), "verified"], row, onfirst });

  function onfirst(rows) {
    const id = place().id ?? rows[0]?.id;
    if (id) open(id);
    else run(Promise.resolve(), () => fill(pane, h("p", { class: "empty" }, "Try fewer words or filters.")));
  }

  function row(question) {
    return h(
      "button",
      { type: "button", class: "row", "data-id": question.id, onclick: () => open(question.id) },
      h("span", { dir: "auto" }, question.question),
      h(
        "small",
        {},
        [question.domain, question.split, question.kind, question.hops && counted(question.hops, "hop")]
          .filter(Boolean)
          .join(" · "),
        question.verified && tag("verified", "good"),
      ),
    );
  }

  function open(id) {
    remember({ id });
    for (const button of element.querySelectorAll(".row")) {
      button.setAttribute("aria-current", button.dataset.id === id);
      if (button.dataset.id === id) button.scrollIntoView({ block: "nearest" });
    }
    const revealed = Boolean(place().evidence);
    const show = ([shown, evidence]) => {
      fill(pane, sample(shown, evidence, { action: revealButton(revealed, toggle) }));
      pane.scrollTo({ top: 0, behavior: "instant" });
    };
    run(Promise.all([get("sample", { id }), revealed ? get("evidence", { id }) : null]), show, (error) =>
      fill(pane, problem(error)),
    );
  }

  function toggle() {
    remember({ evidence: place().evidence ? null : 1 });
    if (place().id) open(place().id);
  }

  async function move(by) {
    const next = list.rows.findIndex((question) => question.id === place().id) + by;
    if (next === list.rows.length) await list.more();
    if (list.rows[next]) open(list.rows[next].id);
  }

  function select(name, all, options) {
    const onchange = (event) => list.narrow({ [name]: event.target.value });
    const option = ([value, label]) => h("option", { value, selected: String(value) === place()[name] }, label);
    return h("select", { "aria-label": name, onchange }, [["", all], ...options].map(option));
  }

  const facet = ([name, values]) => {
    const label = (value) => (name === "hops" ? counted(value, "hop") : value);
    return select(
      name,
      name[0].toUpperCase() + name.slice(1),
      values.map((value) => [value, label(value)]),
    );
  };
  const verified = select("verified", "Verified", [
    [true, "verified"],
    [false, "not verified"],
  ]);
  const element = h(
    "div",
    { class: "split" },
    h(
      "div",
      { class: "side" },
      h("div", { class: "filters" }, list.search, Object.entries(dataset.facets).map(facet), verified),
      list.status,
      h("div", { class: "scroller" }, list.body),
      h("p", { class: "keys" }, key("J"), key("K"), " move ", key("E"), " evidence ", key("/"), " search"),
    ),
    pane,
  );
  return { element, shortcuts: { j: () => move(1), k: () => move(-1), e: toggle, "/": () => list.search.select() } };
}
