// Shows a drawing from core/charts/links.py, and tells the server which link was clicked.
export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".links");
  const words = () => [...root.querySelectorAll(".word")];
  if (root.drawn !== data.markup) {
    const focused = words().indexOf(parentElement.activeElement);
    root.innerHTML = root.drawn = data.markup;
    if (data.is_editable) words().forEach((word) => word.setAttribute("tabindex", 0));
    words()[focused]?.focus();
  }
  // Many browsers hide scroll bars, so say when a long sentence goes on.
  const more = parentElement.querySelector(".more");
  const sayIfCut = () => (more.hidden = root.scrollWidth <= root.clientWidth + 1);
  if (!root.watcher) {
    root.watcher = new ResizeObserver(sayIfCut);
    root.watcher.observe(root);
  }
  sayIfCut();

  root.classList.toggle("editable", data.is_editable);
  if (!data.is_editable) return;

  // A word waits until a word of the other sentence is chosen too.
  function choose(word) {
    const first = root.querySelector(".chosen");
    first?.classList.remove("chosen");
    if (first && first.dataset.side !== word.dataset.side) {
      const [top, bottom] = word.dataset.side === "1" ? [first, word] : [word, first];
      setTriggerValue("link", `${top.dataset.place}-${bottom.dataset.place}`);
    } else if (first !== word) {
      word.classList.add("chosen");
    }
  }

  root.onclick = ({ target }) => {
    const link = target.closest("[data-link]");
    const word = target.closest(".word");
    if (link) setTriggerValue("link", link.dataset.link);
    if (word) choose(word);
  };
  root.onkeydown = ({ key, target }) => {
    if (key === "Enter" && target.matches(".word")) choose(target);
  };
}
