// One sample, with or without its evidence. Pointing at a step lights it up everywhere; clicking goes to its place.
import { context } from "./context.js";
import { diagram } from "./diagram.js";
import { classes, counted, h, key, tag } from "./dom.js";
import { answer, proof, steps } from "./evidence.js";

/** `action` goes beside the tags, and `panel` above the steps. */
export function sample(shown, evidence, { action, panel } = {}) {
  // A benchmark's steps have no graph to draw. They are what a reviewer judges, so they come first.
  const graphless = evidence?.answer_origin === "source";
  const drawn = !graphless && evidence?.diagram.stops.length > 0;
  const chain = evidence && steps(evidence);
  const article = h(
    "article",
    {
      class: classes("sample", (evidence || panel) && "with-aside"),
      onmouseover: light,
      onfocusin: light,
      onclick: visit,
    },
    h(
      "header",
      {},
      h(
        "div",
        { class: "tags" },
        tag(shown.domain),
        tag(shown.split),
        evidence?.hops > 0 && [tag(evidence.mode), evidence.kind && tag(evidence.kind), tag(counted(evidence.hops, "hop"))],
        h("code", {}, shown.id),
        action,
      ),
      h("h1", { dir: "auto" }, shown.question),
      evidence && answer(evidence),
    ),
    drawn && h("section", { class: "chain", "aria-label": "The chain" }, diagram(evidence.diagram), legend()),
    (evidence || panel) && h("aside", {}, graphless ? [chain, panel] : [panel, chain], evidence && proof(evidence)),
    context(shown, evidence?.diagram.marks),
  );

  function light(event) {
    const lit = event.target.closest("[data-steps]")?.dataset.steps.split(" ") ?? [];
    for (const element of article.querySelectorAll("[data-steps]")) {
      element.classList.toggle(
        "lit",
        element.dataset.steps.split(" ").some((step) => lit.includes(step)),
      );
    }
  }

  function visit(event) {
    light(event);
    const step = event.target.closest(".step, .stop:not(.decoy)")?.dataset.steps;
    const at = (kind) => article.querySelector(`${kind}[data-steps~="${step}"]:not(.decoy)`);
    (at("mark") ?? at(".box"))?.scrollIntoView({ block: "center" });
  }

  return article;
}

export const revealButton = (revealed, onclick) =>
  h(
    "button",
    { type: "button", class: classes("button", !revealed && "primary"), onclick },
    revealed ? "Hide evidence" : "Reveal evidence",
    key("E"),
  );

const legend = () =>
  h(
    "p",
    { class: "legend" },
    h("span", { class: "text" }, "in the text"),
    h("span", { class: "image" }, "in an image"),
    h("span", { class: "decoy" }, "decoy: another end of the same relation"),
  );
