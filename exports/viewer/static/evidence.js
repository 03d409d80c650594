// The answer, the steps that lead to it, and the proof.
import { classes, counted, h, percent, tag } from "./dom.js";

const PROOFS = {
  proven: ["Proven", "good"],
  corrected: ["A person’s answer, not proven", "warn"],
  unproven: ["Not proven", "warn"],
  failed: ["Fails the proof", "bad"],
};

export function answer(evidence) {
  const items =
    evidence.answer_type === "set" && evidence.answer_items.length ? evidence.answer_items : [evidence.answer];
  return h(
    "div",
    { class: "answer" },
    h("span", { class: "eyebrow" }, evidence.answer_type === "set" ? "Answers" : "Answer"),
    items.map((item) => h("strong", { dir: "auto" }, item)),
    evidence.aliases.length > 0 && h("span", { class: "quiet" }, `or ${evidence.aliases.join(", ")}`),
    evidence.distractors.length > 0 && h("span", { class: "quiet" }, `not ${evidence.distractors.join("; ")}`),
    tag(...PROOFS[evidence.proof.status]),
    evidence.verified && tag("Verified by people", "good"),
    evidence.flagged && tag("Judges disagree", "warn"),
  );
}

export function steps(evidence) {
  const rows = evidence.steps.map((step, index) => {
    const mark = evidence.diagram.marks.find((one) => one.step === index && !one.decoy);
    const { seen_in: kind, decoys } = evidence.diagram.moves[index];
    const notes = [
      mark && (mark.passage === null ? `image ${mark.image}` : `passage ${mark.passage + 1}`),
      step.depends_on.some((one) => one !== index - 1) && `from ${step.depends_on.map((one) => one + 1).join(", ")}`,
      decoys > 0 && counted(decoys, "decoy"),
    ];
    const attributes = {
      type: "button",
      class: classes("step", kind ?? "conclusion"),
      "data-steps": index,
      "data-badge": index + 1,
    };
    return h(
      "li",
      {},
      h("button", attributes, h("span", {}, step.text, h("small", {}, notes.filter(Boolean).join(" · ")))),
    );
  });
  return rows.length > 0 && h("section", {}, h("h2", {}, "Steps"), h("ol", { class: "steps" }, rows));
}

export function proof({ proof: result, program, votes, broken_at: broken }) {
  const words = {
    proven: Number.isInteger(broken)
      ? `Run again just now: the chain is broken on purpose. The text gives operation ${broken} nowhere to go, and nothing else that it says could be meant.`
      : `Run again just now: one answer, and it needs both text and images. With any one fact forgotten, a guess is right at most half the time. Its guess rate is ${percent(result.guess_rate)}.`,
    corrected: "Reviewers gave this answer in place of the one that the program gave, so no proof stands behind it.",
  };
  const listing = h("ol", { class: "program", start: 0 }, program.map(operation));
  return h(
    "section",
    {},
    h("h2", {}, "Proof"),
    h("p", { class: "quiet" }, words[result.status] ?? result.detail),
    program.length > 0 &&
      h("details", {}, h("summary", {}, `Program of ${counted(program.length, "operation")}`), listing),
    votes.map((vote) => h("p", { class: "quiet" }, `${vote.judge}, shown ${vote.shown}: ${vote.verdict}`)),
  );
}

/** Whatever fields it has, so that a new operation needs no change here. */
function operation({ op, ...fields }) {
  const given = Object.entries(fields).filter(([, value]) => value !== null && value !== false && value.length !== 0);
  return h(
    "li",
    {},
    h("b", {}, op),
    given.map(([name, value]) => (value === true ? ` ${name}` : ` ${name}=${JSON.stringify(value)}`)),
  );
}
