"use strict";
const viewer = document.getElementById("viewer");
const large = viewer.querySelector("img");
const sections = [...document.querySelectorAll("section")];
const isImage = (link) => link.pathname.endsWith(".png");
const cards = [...document.querySelectorAll(".card[data-name]")];
let shown = null;

// Stepping from card to card keeps to the same layer, where the next card has it.
function show(card, layer) {
  shown = card;
  const { name, seed } = card.dataset;
  document.getElementById("name").textContent = seed ? `${name}, ` : name;
  document.getElementById("seed").textContent = seed;
  large.alt = card.querySelector("img").alt;
  viewer.querySelector(".about").replaceWith(card.querySelector(".about").cloneNode(true));
  const links = [...viewer.querySelectorAll(".files a")];
  const link = links.find((each) => each.textContent === layer) ?? links[0];
  link.setAttribute("aria-current", "true");
  large.src = link.href;
  // An open picture is one step of the history, so that Back closes it.
  const state = { card: cards.indexOf(card), layer: link.textContent };
  history[history.state ? "replaceState" : "pushState"](state, "");
  if (!viewer.open) viewer.showModal();
}

function followHistory() {
  const card = cards[history.state?.card];
  if (card) show(card, history.state.layer);
  else viewer.close();
}

function step(by) {
  const listed = cards.filter((card) => card === shown || !card.closest("section").hidden);
  const next = listed[(listed.indexOf(shown) + by + listed.length) % listed.length];
  show(next, viewer.querySelector("[aria-current]").textContent);
}

async function copy(button) {
  const code = button.previousElementSibling;
  getSelection().selectAllChildren(code); // where the clipboard is refused, Ctrl-C is left to do
  await navigator.clipboard.writeText(code.textContent);
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = "Copy"), 1500);
}

document.addEventListener("click", (event) => {
  const target = event.target.closest("a, button");
  if (!target || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  if (target.matches(".copy")) copy(target);
  else if (target.matches("#previous")) step(-1);
  else if (target.matches("#next")) step(1);
  else if (target.matches("#close")) viewer.close();
  else if (target.matches(".picture, .files a") && isImage(target)) {
    event.preventDefault();
    show(target.closest(".card") ?? shown, target.textContent);
  }
});

document.addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (viewer.open && by && !event.altKey && !event.metaKey) step(by); // with those, it is Back
});

viewer.addEventListener("close", () => {
  if (history.state && !viewer.open) history.back();
});
addEventListener("popstate", followHistory);
followHistory();

large.addEventListener("load", () => {
  const fit = Math.min(large.width / large.naturalWidth, large.height / large.naturalHeight);
  large.classList.toggle("coarse", fit > 3);
});

document.getElementById("filter").addEventListener("input", (event) => {
  const wanted = event.target.value.trim().toLowerCase();
  for (const section of sections) {
    section.hidden = !section.querySelector("header").textContent.toLowerCase().includes(wanted);
  }
  document.getElementById("nothing").hidden = sections.some((section) => !section.hidden);
});
