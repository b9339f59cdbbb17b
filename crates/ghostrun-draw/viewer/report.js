// Entry point of the script that `src/report.rs` writes into every HTML report and replay. The bundle offers these
// exports as the global `ghostrunViewer`.

export { showReplay } from "./replay.js";
export { showViewer } from "./viewer.js";
