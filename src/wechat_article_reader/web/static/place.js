// The reading place: a block, and how far into it. Unlike a scroll offset, it holds when images or the width change.
import { byId } from "./common.js";

const { id, revision } = byId("article").dataset;
const key = `place ${id} ${revision}`;
const blocks = [...document.querySelectorAll("#top, #summary, .prose > div")];
let timer;

function here() {
  const block = blocks.find((each) => each.offsetHeight && each.getBoundingClientRect().bottom > 0);
  if (!block || !scrollY) return null;
  const { top, height } = block.getBoundingClientRect();
  return { block: block.id, above: Math.max(top, 0), share: Math.max(-top, 0) / height };
}

function go(place) {
  if (!byId(place?.block)?.getClientRects().length) return scrollTo(0, 0);
  const { top, height } = byId(place.block).getBoundingClientRect();
  scrollBy(0, top + place.share * height - place.above);
}

function remember() {
  const place = here();
  place ? localStorage.setItem(key, JSON.stringify(place)) : localStorage.removeItem(key);
}

/** Move within the article, so that Back returns to where the reader was. */
export function jump(move) {
  history.replaceState(here(), "");
  move();
  history.pushState(here(), "");
}

/** Call this once the page has its final layout. */
export function returnToPlace() {
  const linked = byId(location.hash.slice(1));
  history.scrollRestoration = "manual";
  history.replaceState(history.state, "", location.pathname + location.search);
  linked ? linked.scrollIntoView() : go(JSON.parse(localStorage.getItem(key)));
  addEventListener("popstate", ({ state }) => location.hash || go(state));
  addEventListener("pagehide", remember);
  addEventListener("scroll", () => {
    clearTimeout(timer);
    timer = setTimeout(remember, 300);
  });
}
