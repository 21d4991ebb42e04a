import "./no-eval.ts";
import "./style.css";

// One script serves the page and its workers, which halves the size of the file.
void (typeof document === "undefined" ? import("./jobs/worker.ts") : import("./start-page.tsx"));
