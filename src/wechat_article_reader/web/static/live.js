// Parts of a page that the server renders again: after an action, while work goes on, or as a filter is typed.
import { byId, parsed, reach, report, say, update } from "./common.js";

/** Returns a function that brings the elements with these ids up to date. It repeats while one is `data-busy`. */
export function keepFresh(ids, then = () => {}) {
  let latest = 0;
  let timer;
  async function reload() {
    const mine = ++latest;
    const response = await reach(location.href).catch(() => null);
    const page = response && (await parsed(response).catch(() => null));
    if (mine !== latest || !page) return; // a newer request is on its way, or the server is down
    if (!page.getElementById(ids[0])) {
      return report({ message: page.querySelector(".failure")?.textContent ?? say("fault", { status: response.status }) });
    }
    update(page, ...ids);
    then();
    again();
  }
  function again() {
    clearTimeout(timer);
    if (ids.some((id) => byId(id).dataset.busy)) timer = setTimeout(reload, 400);
  }
  addEventListener("reconnected", reload);
  again();
  return reload;
}

/** The fields of a form that are filled in. */
export const filledIn = (form) => Object.fromEntries([...new FormData(form)].filter(([, value]) => value.trim()));

/** Keep a form's values in the page's address, and call `reload` when they change. */
export function filterBy(selector, reload) {
  const form = document.querySelector(selector);
  function apply(event) {
    event?.preventDefault();
    if (event?.isComposing) return; // the letters typed on the way to a Chinese word
    const query = String(new URLSearchParams(filledIn(form)));
    history.replaceState(null, "", location.pathname + (query && `?${query}`));
    reload();
  }
  for (const name of ["input", "compositionend", "submit"]) form.addEventListener(name, apply);
  const wasTypedEarly = (input) => input.type !== "date" && input.value !== input.defaultValue;
  if ([...form.querySelectorAll("input")].some(wasTypedEarly)) apply();
}
