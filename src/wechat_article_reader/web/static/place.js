// The reading place: a block, and how far into it. Unlike a scroll offset, it holds when images or the width change.
import { byId } from "./common.js";

const { id, revision } = byId("article").dataset;
const key = `place ${id} ${revision}`;
const blocks = [...document.querySelectorAll("#top, #summary, .prose > div")];
const STAY_MS = 4000; // a place that was reached by scrolling up counts as read after this long
let timer;
let last; // the place at the last scroll
let read; // the last place where the user was reading

function here() {
  const at = blocks.findIndex((each) => each.offsetHeight && each.getBoundingClientRect().bottom > 0);
  if (at < 0 || !scrollY) return null;
  const { top, height } = blocks[at].getBoundingClientRect();
  return { block: blocks[at].id, above: Math.max(top, 0), share: Math.max(-top, 0) / height };
}

/** How far into the article a place is, in blocks. */
const depth = (place) => (place ? blocks.indexOf(byId(place.block)) + place.share - place.above / 1e4 : -1);

function go(place) {
  if (!byId(place?.block)?.getClientRects().length) return scrollTo(0, 0);
  const { top, height } = byId(place.block).getBoundingClientRect();
  scrollBy(0, top + place.share * height - place.above);
}

/** Only moving changes the stored place, and a trip to the top of the page leaves it where the reading stopped. */
function remember() {
  const place = here();
  const moved = depth(place) - depth(last);
  if (Math.abs(moved) < 1e-3) return;
  last = place;
  clearTimeout(timer);
  const atTop = depth(place) < 1;
  if (!atTop && moved > 0) read = place;
  else if (!atTop) timer = setTimeout(() => (read = place), STAY_MS);
  const kept = atTop ? read : place;
  if (kept) localStorage.setItem(key, JSON.stringify(kept));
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
  read = last = here();
  for (const name of ["scroll", "pagehide"]) addEventListener(name, remember, { passive: true });
}
