// Keyboard shortcuts. Each one presses a control that is on the page, so nothing needs this file.
"use strict";

const all = (selector) => [...document.querySelectorAll(selector)];
const cursor = () => document.querySelector("[data-row].cursor");
const boxOf = (row) => row?.querySelector("input[name=group]");

// Speech input and some keyboards type letters by accident, so the shortcuts can be turned off.
const SHORTCUTS_OFF = "shortcuts-off";

function openDialog(id) {
  document.getElementById(SHORTCUTS_OFF).checked = SHORTCUTS_OFF in localStorage;
  document.getElementById(id).showModal();
}

function move(step) {
  const rows = all("[data-row]");
  const place = rows.indexOf(cursor());
  const row = rows[place < 0 ? 0 : Math.min(Math.max(place + step, 0), rows.length - 1)];
  row?.querySelector("[data-open]").focus({ preventScroll: true });
  row?.scrollIntoView({ block: "nearest" });
}

function press(control) {
  if ("bulk" in control.dataset && !document.querySelector("input[name=group]:checked")) {
    const row = cursor();
    if (!row) return;
    // Payment and routing details can be approved only on their own page.
    if (control.value === "approve" && "needsCheck" in row.dataset) return row.querySelector("[data-open]").click();
    boxOf(row).checked = true;
  }
  // A form that lacks a required note takes the focus there instead of being sent.
  const missing = control.tagName === "BUTTON" && control.form?.querySelector(":invalid");
  if (missing) return missing.focus();
  control.click();
  if (control.tagName === "SUMMARY") control.parentElement.querySelector("textarea")?.focus();
}

// By position too, so that the keys work on a Russian layout.
function keyOf(event) {
  return /^[ -~]$/.test(event.key) ? event.key : (event.code.match(/^Key([A-Z])$/)?.[1].toLowerCase() ?? "");
}

document.addEventListener("keydown", (event) => {
  if (event.isComposing || event.keyCode === 229 || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("textarea, select, input:not([type=checkbox])")) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  if (document.querySelector("dialog[open]") || SHORTCUTS_OFF in localStorage) return;
  const key = keyOf(event);
  const control = all("[data-key]").find((element) => element.dataset.key === key);
  // A held key, or one pressed while a page loads, must not decide a case that nobody has seen.
  const hasty = event.repeat || document.querySelector(".htmx-request");
  if (control) hasty || press(control);
  else if (key === "j" || key === "k") move(key === "j" ? 1 : -1);
  else if (key === "x") boxOf(cursor())?.click();
  else if (key === "/") document.querySelector("input[type=search]")?.focus();
  else if (key === "?" && document.getElementById("help")) openDialog("help");
  else return;
  event.preventDefault();
});

document.addEventListener("change", (event) => {
  if (event.target.id !== SHORTCUTS_OFF) return;
  if (event.target.checked) localStorage.setItem(SHORTCUTS_OFF, "yes");
  else localStorage.removeItem(SHORTCUTS_OFF);
});

// An open menu would otherwise cover whatever takes the focus next.
document.addEventListener("keyup", (event) => {
  if (document.querySelector("dialog[open]")) return;
  for (const menu of all("details.menu[open]")) {
    if (event.key === "Escape") menu.querySelector("summary").focus();
    if (event.key === "Escape" || !menu.contains(document.activeElement)) menu.open = false;
  }
});

document.addEventListener("focusin", (event) => {
  const row = event.target.closest("[data-row]");
  if (!row) return;
  cursor()?.classList.remove("cursor");
  row.classList.add("cursor");
});

document.addEventListener("click", (event) => {
  const opener = event.target.closest("[data-opens]");
  if (opener) openDialog(opener.dataset.opens);
  if (event.target.matches("[data-select-all]")) {
    for (const box of all("input[name=group]")) box.checked = event.target.checked;
  }
  for (const menu of all("details.menu[open]")) menu.open = menu.contains(event.target);
});

// htmx gives the focus back to the field of the same id. On the next case, that would
// turn the reviewer's shortcuts into its note, and their Enter into its approval.
document.addEventListener("htmx:beforeSwap", (event) => {
  if (event.detail.target === document.body) document.activeElement?.blur();
});

document.addEventListener("htmx:sendError", () => {
  document.getElementById("offline").hidden = false;
  window.scrollTo(0, 0);
});

document.addEventListener("click", (event) => {
  if (!event.target.matches("[data-line]")) return;
  event.preventDefault();
  const comment = document.getElementById("comment");
  comment.form.elements.file.value = event.target.closest("section").ariaLabel;
  comment.form.elements.line.value = event.target.textContent;
  comment.focus();
});

document.addEventListener("change", (event) => {
  if (!event.target.matches("[webkitdirectory]")) return;
  event.target.form.elements.paths.value = JSON.stringify([...event.target.files].map((file) => file.webkitRelativePath));
});
