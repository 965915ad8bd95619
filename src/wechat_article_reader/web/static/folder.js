// My folder: starting a sync, and acting on its outcomes.
import { byId, confirmFirst, on, onPress, post, report } from "./common.js";
import { keepFresh } from "./live.js";

const reload = keepFresh(["my-folder"]);
const send = (path, value) => post(`/api/page/${path}`, value).then(reload);

onPress("#sync", () => send("sync", { refresh: byId("refresh").checked }));
onPress("#cancel", ({ value }) => send("queue", { action: "dismiss", job: value }));
onPress(".unfollow", ({ value }) => send("series/unfollow", { id: value }));
onPress(".restore", ({ value }) => send("sync", { article_ids: [value] }));
on("click", ".replace", ({ value, dataset }) => {
  confirmFirst(dataset, () => send("sync", { article_ids: [value], force: true }).catch(report));
});
