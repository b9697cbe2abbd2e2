// Notices when the user's preset file, or a file that it names, is saved.

import { showNotice } from "./messages.js";
import { fetchJson, forgetSummaries } from "./server.js";

const INTERVAL = 1000;

/** Calls `onEdit(revision)` after each edit. */
export function watchPreset({ ownPreset, revision }, onEdit) {
  async function look() {
    const now = document.hidden ? revision : await fetchJson("revision").catch(() => revision);
    if (now !== revision) {
      revision = now;
      forgetSummaries();
      showNotice(`${ownPreset} or one of its files has changed, and was read again.`);
      onEdit(revision);
    }
    setTimeout(look, INTERVAL);
  }
  if (ownPreset) setTimeout(look, INTERVAL);
}
