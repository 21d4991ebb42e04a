/** The look of a result, in the report and in the app. `light-dark` follows the page's colour scheme. */
export const RESULT_STYLE = `
:root {
  color-scheme: light dark;
  --paper: light-dark(#fff, #15181c);
  --panel: light-dark(#f4f6f8, #1e2329);
  --ink: light-dark(#1b1f24, #e4e7eb);
  --soft: light-dark(#525a64, #a6aeb8);
  --rule: light-dark(#d5dae0, #39414a);
  --accent: light-dark(#00629b, #6cb8ea);
  --caution: light-dark(#a85400, #e9ad52);
}
body { margin: 0; background: var(--paper); color: var(--ink); font: 15px/1.5 system-ui, sans-serif; }
h1 { font-size: 1.55rem; line-height: 1.25; margin: 0 0 1rem; overflow-wrap: anywhere; }
h2 { font-size: 1.15rem; margin: 2rem 0 0.5rem; }
p, li, figcaption { max-width: 52rem; overflow-wrap: anywhere; }
code { font-size: 0.85rem; overflow-wrap: anywhere; }
figure { margin: 1rem 0 1.5rem; break-inside: avoid; }
figure > svg { display: block; max-width: 100%; height: auto; }
figcaption, caption { color: var(--soft); font-size: 0.87rem; text-align: left; }
figcaption b, caption b { color: var(--ink); }
details { border-top: 1px solid var(--rule); padding: 0.4rem 0; }
summary { cursor: pointer; font-weight: 600; }
.findings { background: var(--panel); border-left: 3px solid var(--accent); padding: 0.1rem 1.1rem 0.2rem; }
.findings h2 { margin-top: 0.8rem; }
.warnings { border: 0; border-left: 3px solid var(--caution); margin: 1rem 0; padding-left: 1.1rem; }
.warnings ul { margin: 0.3rem 0; padding-left: 1.1rem; font-size: 0.92rem; }
.table { overflow: auto; max-height: 34rem; margin: 1rem 0; }
table { border-collapse: collapse; font-size: 0.85rem; font-variant-numeric: tabular-nums; }
caption { padding-bottom: 0.3rem; white-space: nowrap; }
th, td { padding: 0.2rem 0.55rem; text-align: right; border-bottom: 1px solid var(--rule); }
td { white-space: nowrap; }
th { position: sticky; top: 0; background: var(--paper); vertical-align: bottom; }
.text { text-align: left; }
@media print { :root { color-scheme: light; } .table { max-height: none; } }
`;
