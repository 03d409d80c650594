// What a model is shown: images and passages, interleaved. Marks, if any are given, are drawn on them.
import { classes, h, percent } from "./dom.js";

export function context(shown, marks = []) {
  const passagesAfter = (image) =>
    shown.passages.map(
      (passage, index) =>
        passage.after_image === image &&
        paragraph(
          passage,
          index + 1,
          marks.filter((mark) => mark.passage === index),
        ),
    );
  const parts = shown.images.map((image, index) =>
    h(
      "section",
      { class: classes("part", shown.has_tables && "broad") },
      figure(
        image,
        index + 1,
        marks.filter((mark) => mark.image === index + 1),
      ),
      h("div", {}, passagesAfter(index + 1)),
    ),
  );
  return h("div", { class: "context" }, passagesAfter(0), parts);
}

const stepsOf = (marks) => [...new Set(marks.map((mark) => mark.step))];

/** The real marks, or else the decoys: a place that is both is no decoy. */
function strongest(marks) {
  const real = marks.filter((mark) => !mark.decoy);
  return real.length ? real : marks;
}

function paragraph(passage, position, marks) {
  // Spans count code points, and JavaScript's strings do not.
  const characters = Array.from(passage.text);
  // A decoy may lie within a real span, where two facts share a verb, and must not cut it in two.
  const isInside = (cut) => marks.some((mark) => !mark.decoy && mark.span[0] < cut && cut < mark.span[1]);
  const ends = marks.flatMap((mark) => mark.span.filter((cut) => !mark.decoy || !isInside(cut)));
  const cuts = [...new Set([0, characters.length, ...ends])].sort((a, b) => a - b);
  const pieces = cuts.slice(1).map((end, index) => {
    const start = cuts[index];
    const text = characters.slice(start, end).join("");
    const over = strongest(marks.filter((mark) => mark.span[0] <= start && end <= mark.span[1]));
    if (!over.length) return text;
    const decoy = over[0].decoy;
    const begun = decoy ? [] : stepsOf(over.filter((mark) => mark.span[0] === start));
    const badge = begun.length ? begun.map((step) => step + 1).join(", ") : null;
    return h(
      "mark",
      { class: classes(decoy && "decoy"), "data-steps": stepsOf(over).join(" "), "data-badge": badge },
      text,
    );
  });
  const title = passage.title && h("strong", {}, `${passage.title}. `);
  return h("p", { class: "passage", dir: "auto", "data-number": position }, title, pieces);
}

function figure(image, position, marks) {
  const places = new Map();
  for (const mark of marks) places.set(String(mark.box), [...(places.get(String(mark.box)) ?? []), mark]);
  const facts = [image.label, image.time !== null && `${image.time.toFixed(1)} s`, image.licence].filter(Boolean);
  const onerror = () => picture.after(h("p", { class: "problem" }, `${image.path} could not be loaded.`));
  const picture = h("img", {
    src: image.url,
    width: image.width,
    height: image.height,
    alt: `Image ${position}`,
    onerror,
  });
  const onclick = () => frame.closest(".part").classList.toggle("enlarged");
  const frame = h(
    "button",
    {
      class: "frame",
      type: "button",
      title: "Enlarge or shrink",
      onclick,
      style: { "--shape": image.width / image.height, "--width": `${image.width}px` },
    },
    picture,
    [...places.values()].map((here) => box(image, strongest(here))),
  );
  return h(
    "figure",
    {},
    frame,
    h(
      "figcaption",
      { title: image.source },
      h("b", {}, `Image ${position}`),
      facts.map((fact) => ` · ${fact}`),
    ),
  );
}

function box(image, marks) {
  const { decoy, box: place } = marks[0];
  if (decoy && !place) return null;
  const [x, y, width, height] = place ?? [0, 0, image.width, image.height];
  const style = {
    left: percent(x / image.width, 2),
    top: percent(y / image.height, 2),
    width: percent(width / image.width, 2),
    height: percent(height / image.height, 2),
  };
  const steps = stepsOf(marks);
  const names = [...new Set(marks.map((mark) => mark.label))].join(", ");
  const label = `${steps.map((step) => step + 1).join(", ")} ${names}`.trim();
  const isWhole = place && width === image.width && height === image.height;
  const sides = isWhole ? ["whole"] : [!names && "cell", y < 0.1 * image.height && "high", x > 0.6 * image.width && "far"];
  return h(
    "span",
    { class: classes("box", decoy && "decoy", ...sides), style, "data-steps": steps.join(" ") },
    !decoy && h("span", {}, label),
  );
}
