// Runs on WeChat's page, from the bookmarks bar. The server leaves out comment lines and supplies the arguments.
(reader, words) => {
  if (location.hostname !== "mp.weixin.qq.com") return alert(words.elsewhere);
  // A browser starts a saved page with this comment, from which the reader learns the link.
  const page = `<!DOCTYPE html>\n<!-- saved from url=(0000)${location.href} -->\n${document.documentElement.outerHTML}`;
  const ours = window.open(`${reader}/receive`);
  const send = ({ source, origin }) => {
    if (source !== ours || origin !== reader) return;
    clearTimeout(timer);
    removeEventListener("message", send);
    ours.postMessage({ page }, reader);
  };
  const save = () => {
    removeEventListener("message", send);
    ours?.close();
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([page], { type: "text/html" }));
    link.download = `${document.title.trim() || "article"}.html`;
    link.click();
    setTimeout(() => alert(words.saved), 500);
  };
  const timer = setTimeout(save, ours ? 5000 : 0);
  addEventListener("message", send);
}
