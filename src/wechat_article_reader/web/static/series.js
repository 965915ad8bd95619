// A series: narrowing it, and adding, following or downloading what is shown.
import { byId, confirmFirst, on, onPress, post, report } from "./common.js";
import { chooseDownload } from "./download.js";
import { filledIn, filterBy, keepFresh } from "./live.js";

const reload = keepFresh(["listing", "about"]);
const shown = () => filledIn(byId("narrow"));

onPress("[data-post]", async ({ dataset }) => {
  const { message } = await (await post(`/api/page/series/${dataset.post}`, shown())).json();
  await reload();
  return message;
});
on("click", "#choose-download", () => chooseDownload({ series: shown() }, reload));
on("click", "#remove", (button) => confirmFirst(button.dataset, () => {
  post("/api/page/series/remove", shown()).then(() => location.assign("/"), report);
}));
filterBy("#narrow", reload);
