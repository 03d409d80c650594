// Review by keyboard. The answer and its evidence are not fetched until the reviewer has given their own.
import { get, latestOnly, place, remember } from "./api.js";
import { counted, fill, h, key, number, problem } from "./dom.js";
import { sample } from "./sample.js";

const CHECKS = [
  ["valid", "Valid", "The evidence supports it."],
  ["unambiguous", "Unambiguous", "No other answer fits."],
  ["cross_modal", "Cross-modal", "It needs both text and images."],
];
// For a benchmark's question it is the steps that are judged, and there may be no text at all.
const CHECKS_OF_STEPS = [
  ["valid", "Valid", "Every step is true, and they lead to the answer."],
  CHECKS[1],
  ["cross_modal", "Visual", "It needs the images."],
];
// Outlasts a change of tab.
let lastReviewer = "";

export function review(_, outbox) {
  const pane = h("div", { class: "pane" });
  const run = latestOnly();
  const shortcuts = {};
  let reviewer = (place().reviewer ?? lastReviewer).trim();
  let queue = [];
  let position = 0;
  let skipped = 0;

  function show(content, keys = {}) {
    for (const name of Object.keys(shortcuts)) delete shortcuts[name];
    Object.assign(shortcuts, keys);
    fill(pane, content);
    pane.scrollTo({ top: 0, behavior: "instant" });
    pane.querySelector("[data-focus]")?.focus({ preventScroll: true });
  }

  function wait(work, done, again) {
    pane.inert = true;
    const settle = (use) => (outcome) => {
      pane.inert = false;
      use(outcome);
    };
    const failed = (error) =>
      show(
        notice(
          "Something went wrong",
          problem(error),
          button("Try again", again),
          position < queue.length && button("Skip", skip),
        ),
      );
    run(work, settle(done), settle(failed));
  }

  function begin() {
    if (!reviewer) return askName();
    lastReviewer = reviewer;
    remember({ reviewer });
    show(h("p", { class: "empty" }, "Drawing a sample…"));
    const started = (ids) => {
      [queue, position, skipped] = [ids.filter((id) => !outbox.holds(id, reviewer)), 0, 0];
      ask();
    };
    wait(get("queue", { reviewer }), started, begin);
  }

  function askName() {
    const name = h("input", { type: "text", required: true, "data-focus": true });
    const submit = () => {
      reviewer = name.value.trim();
      begin();
    };
    const words =
      "Answer each question yourself, then see the evidence and judge it. Each verdict is stored at once, under your name.";
    show(
      notice(
        "Review questions",
        h("p", { class: "quiet" }, words),
        form(submit, field("Your name", name), submitButton("Begin")),
      ),
    );
  }

  function ask() {
    if (position < queue.length) return wait(get("sample", { id: queue[position] }), askAnswer, ask);
    const words = queue.length
      ? `You gave ${counted(queue.length - skipped, "verdict")} and skipped ${number(skipped)}.`
      : "No question is waiting for you. They are drawn from the splits that the review settings name: the test split, unless you chose others.";
    show(notice("Nothing left to review", h("p", { class: "quiet" }, words), button("Look for more", begin)));
  }

  function askAnswer(shown) {
    const input = h("input", {
      type: "text",
      autocomplete: "off",
      placeholder: "“unanswerable” if it has none; empty if you cannot tell",
      "data-focus": true,
    });
    const reveal = () =>
      wait(get("evidence", { id: shown.id }), (evidence) => judge(shown, evidence, input.value.trim()), reveal);
    const panel = form(reveal, field("Your answer", input), actions("Show evidence"));
    input.addEventListener(
      "keydown",
      (event) => event.key === "Escape" && !event.repeat && !event.isComposing && skip(),
    );
    show(sample(shown, null, { action: progress(), panel }), { escape: skip });
  }

  function judge(shown, evidence, answer) {
    const groups = (evidence.answer_origin === "source" ? CHECKS_OF_STEPS : CHECKS).map(check);
    const [correction, note] = ["correction", "note"].map((name) =>
      h("input", { type: "text", name, autocomplete: "off" }),
    );
    const save = () => {
      const marks = Object.fromEntries(CHECKS.map(([name]) => [name, panel.elements[name].value === "yes"]));
      const written = { answer, correction: correction.value.trim(), note: note.value.trim() };
      outbox.add({
        question_id: shown.id,
        content: evidence.content,
        reviewer,
        ...marks,
        ...written,
        via: "page",
        created: new Date().toISOString(),
      });
      advance();
    };
    const own = h("p", {}, h("span", { class: "quiet" }, "You answered "), h("b", {}, answer || "nothing"));
    const all = h(
      "p",
      { class: "quiet hint" },
      key("A"),
      " yes to all three · ",
      key("J"),
      " ",
      key("K"),
      " walk the steps",
    );
    const panel = form(
      save,
      own,
      groups,
      all,
      field(["Correct answer", key("C")], correction),
      field(["Note", key("N")], note),
      actions("Save"),
    );
    const home = panel.querySelector("[type=submit]");
    home.dataset.focus = "";
    for (const input of [correction, note])
      input.addEventListener("keydown", (event) => event.key === "Escape" && home.focus());
    let step = -1;
    const walk = (by) => {
      const buttons = pane.querySelectorAll(".step");
      step = Math.max(0, Math.min(step + by, buttons.length - 1));
      buttons[step]?.click();
    };
    const mark = (name, value) => {
      panel.elements[name].value = value;
      home.focus({ preventScroll: true });
    };
    const flips = CHECKS.map(([name], index) => [
      index + 1,
      () => mark(name, panel.elements[name].value === "yes" ? "no" : "yes"),
    ]);
    show(sample(shown, evidence, { action: progress(), panel }), {
      ...Object.fromEntries(flips),
      a: () => CHECKS.forEach(([name]) => mark(name, "yes")),
      j: () => walk(1),
      k: () => walk(-1),
      escape: skip,
      c: () => correction.focus(),
      n: () => note.focus(),
    });
  }

  function advance() {
    position += 1;
    show(h("p", { class: "empty" }, "Loading…"));
    ask();
  }

  function skip() {
    skipped += 1;
    advance();
  }

  const actions = (label) => h("div", { class: "actions" }, submitButton(label), button(["Skip", key("Esc")], skip));
  const progress = () =>
    h(
      "span",
      { class: "progress" },
      `${reviewer} · ${number(position + 1)} of ${number(queue.length)}`,
      h("progress", { value: position, max: queue.length }),
    );

  return { element: pane, shortcuts, start: begin };
}

const notice = (title, ...parts) => h("div", { class: "card notice" }, h("h1", {}, title), parts);
const button = (label, onclick) => h("button", { type: "button", class: "button", onclick }, label);
const submitButton = (label) => h("button", { type: "submit", class: "button primary" }, label, key("↵"));
const field = (label, input) => h("label", { class: "field" }, h("span", {}, label), input);

function form(submit, ...parts) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  // A held Enter must not reveal the next question's answer.
  const onkeydown = (event) => event.key === "Enter" && event.repeat && event.preventDefault();
  return h("form", { class: "verdict", onsubmit, onkeydown }, parts);
}

/** It starts with neither choice, so that no verdict is given by pressing Enter twice. */
function check([name, title, meaning], index) {
  const choice = (value) =>
    h("label", { class: value }, h("input", { type: "radio", name, value, required: true }), value);
  return h(
    "div",
    { class: "check", role: "radiogroup", "aria-label": title },
    key(String(index + 1)),
    h("span", {}, h("b", {}, title), h("small", {}, meaning)),
    choice("yes"),
    choice("no"),
  );
}
