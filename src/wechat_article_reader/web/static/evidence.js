// From a summary's quote to its words in the article.
import { element } from "./common.js";

const prose = document.querySelector(".prose");

/** Each character that is not white space, with its place. A formula stands for its TeX. */
function* characters(node) {
  const text = node.nodeType === Node.TEXT_NODE ? node.data : node.dataset?.text;
  if (text !== undefined) {
    for (let at = 0; at < text.length; at++) if (/\S/.test(text[at])) yield { char: text[at], node, at };
  } else if (node.tagName !== "BUTTON") {
    for (const child of node.childNodes) yield* characters(child);
  }
}

export function highlight(quote, cursor, end_cursor) {
  for (const mark of prose.querySelectorAll("mark")) mark.replaceWith(...mark.childNodes);
  for (const node of prose.querySelectorAll(".found")) node.classList.remove("found");
  prose.normalize();
  const blocks = [...prose.children].filter(({ dataset }) => dataset.start < end_cursor && dataset.end > cursor);
  const places = blocks.flatMap((block) => [...characters(block)]);
  const wanted = quote.replace(/\s/g, "");
  const start = places.map((place) => place.char).join("").indexOf(wanted);
  const ranges = new Map();
  for (const { node, at } of start < 0 ? [] : places.slice(start, start + wanted.length)) {
    ranges.set(node, [ranges.get(node)?.[0] ?? at, at + 1]);
  }
  for (const [node, [from, to]] of ranges) {
    if (node.nodeType !== Node.TEXT_NODE) {
      node.classList.add("found");
      continue;
    }
    const range = new Range();
    range.setStart(node, from);
    range.setEnd(node, to);
    range.surroundContents(element("mark"));
  }
  if (start < 0) for (const block of blocks) block.classList.add("found"); // the words describe an image
  const first = prose.querySelector("mark, .found");
  first.tabIndex = -1;
  first.focus({ preventScroll: true });
  first.scrollIntoView({ block: "center" });
}
