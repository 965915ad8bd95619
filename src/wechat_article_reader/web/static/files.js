// From dropped files and folders to saved pages, each with the pictures that the browser saved beside it.
const PAGE = /\.(html?|mht|mhtml)$/i;
// A complete page `标题.html` keeps its pictures in `标题_files/`, among scripts, styles and frames.
const IN_PAGE_FOLDER = /^(.*[_.]files)\/(.*)$/;
const NO_PICTURE = /\.(html?|css|js)(\.[^./]+)?$/i;

/** Each file with its path, from inside folders too. */
export async function droppedFiles({ items }) {
  const found = [...items].filter((item) => item.kind === "file").map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? filesIn(entry) : { file: item.getAsFile(), path: item.getAsFile().name };
  });
  return (await Promise.all(found)).flat();
}

async function filesIn(entry) {
  if (entry.isFile) return [{ file: await new Promise((...settle) => entry.file(...settle)), path: entry.fullPath.slice(1) }];
  const reader = entry.createReader();
  const found = [];
  for (let some; (some = await new Promise((...settle) => reader.readEntries(...settle))).length; ) {
    found.push(...(await Promise.all(some.map(filesIn))).flat());
  }
  return found;
}

/** A file that was given by itself counts as a page whatever its name, so that the server can say what is wrong. */
export function savedPages(files) {
  const folderOf = ({ path }) => path.match(IN_PAGE_FOLDER)?.[1];
  const stem = (path) => path.replace(PAGE, "").replace(/[_.]files$/, "");
  const parent = (path) => path.slice(0, path.lastIndexOf("/") + 1);
  const pages = files.filter((each) => !folderOf(each) && (PAGE.test(each.path) || !parent(each.path)));
  const stems = new Set(pages.map(({ path }) => stem(path)));
  const pictures = files.filter((each) => folderOf(each) && !NO_PICTURE.test(each.path));
  return pages.sort((a, b) => a.path.localeCompare(b.path)).map(({ file, path }) => {
    const near = pictures.filter((each) => parent(folderOf(each)) === parent(path));
    const own = near.filter((each) => stem(folderOf(each)) === stem(path));
    // A page that was renamed still uses its folder's old name.
    const beside = own.length ? own : near.filter((each) => !stems.has(stem(folderOf(each))));
    return { page: file, beside: beside.map((each) => ({ ...each, path: each.path.slice(parent(path).length) })) };
  });
}
