// The stylesheet shows a citation's card. This keeps it on the screen, and makes a first tap show it.
function place(event) {
  const cite = event.target.closest?.(".cite");
  const card = cite?.querySelector(".card");
  if (!card || card.contains(event.target)) return;
  const at = cite.getBoundingClientRect(), page = document.documentElement;
  const above = page.clientHeight - at.bottom < Math.min(card.scrollHeight, at.top);
  card.style.maxHeight = `${(above ? at.top : page.clientHeight - at.bottom) - 8}px`;
  card.style.left = `${Math.max(8, Math.min(at.left - 40, page.clientWidth - card.offsetWidth - 8))}px`;
  card.style.top = `${above ? at.top - card.offsetHeight : at.bottom}px`;
  card.style.bottom = "auto";
}
const close = () => document.querySelector(".cite.shown")?.classList.remove("shown");
let touched = false;
addEventListener("pointerdown", (event) => { touched = event.pointerType !== "mouse"; });
addEventListener("mouseover", place);
addEventListener("focusin", place);
addEventListener("scroll", close);
addEventListener("keydown", (event) => { if (event.key === "Escape") { close(); document.activeElement.blur(); } });
addEventListener("click", (event) => {
  const cite = event.target.closest(".cite");
  if (cite?.classList.contains("shown")) return;
  close();
  if (cite && touched) {
    event.preventDefault();
    cite.classList.add("shown");
    place(event);
  }
});
