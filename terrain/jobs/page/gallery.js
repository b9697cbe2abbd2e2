"use strict";
const viewer = document.getElementById("viewer");
const large = viewer.querySelector("img");
const sections = [...document.querySelectorAll("section")];
const isImage = (link) => link.pathname.endsWith(".png");
let shown = null;

// Stepping from card to card keeps to the same layer, where the next card has it.
function show(card, layer) {
  shown = card;
  viewer.querySelector("h2").textContent = large.alt = card.dataset.title;
  viewer.querySelector(".about").replaceWith(card.querySelector(".about").cloneNode(true));
  const links = [...viewer.querySelectorAll(".files a")];
  const link = links.find((each) => each.textContent === layer) ?? links[0];
  link.setAttribute("aria-current", "true");
  large.src = link.href;
  if (!viewer.open) viewer.showModal();
}

function step(by) {
  const cards = [...document.querySelectorAll("section:not([hidden]) .card[data-title]")];
  const next = cards[(cards.indexOf(shown) + by + cards.length) % cards.length];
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
  if (viewer.open && by) step(by);
});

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
