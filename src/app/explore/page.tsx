import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { IDEAL_DEMOS } from "../../analyses/ideal/catalogue.ts";
import type { IdealDemo, Values } from "../../analyses/ideal/demo.ts";
import { cellText, type ResultTable } from "../../figures/presentation.ts";
import { TableView, WarningList } from "../../report/presentation-view.tsx";
import { Alert, Select } from "../controls/fields.tsx";
import { Figures } from "../results/figures.tsx";
import { CopyButton } from "../results/result-view.tsx";
import type { Route } from "../route.ts";
import { SettingSlider } from "./setting-slider.tsx";

interface View {
  demo: IdealDemo;
  /** The settings that are not at their typical values. */
  changed: Readonly<Record<string, number>>;
}

/** Browsers refuse a page that rewrites its address many times a second. */
const ADDRESS_DELAY = 300;

function viewOf({ topic, query }: Route): View {
  const demo = IDEAL_DEMOS.find(({ name }) => name === topic) ?? IDEAL_DEMOS[0];
  return { demo, changed: Object.fromEntries(Array.from(query, ([key, text]) => [key, Number(text || "NaN")])) };
}

function hashOf({ demo, changed }: View): string {
  const query = String(new URLSearchParams(Object.entries(changed).map(([key, value]) => [key, String(value)])));
  return `#/explore/${demo.name}${query && `?${query}`}`;
}

function valuesTable({ outputs }: IdealDemo, values: Values): ResultTable {
  const rows = Object.entries(values).map(([key, value]) => [
    [value].flat().map(cellText).join(", "),
    outputs[key] ?? key,
  ]);
  return { id: "values", title: "Values", columns: [{ name: "value" }, { name: "meaning" }], rows };
}

function Outcome({ demo, changed }: View): JSX.Element {
  return useMemo(() => {
    try {
      const { values, warnings, figures } = demo.run(changed);
      const flags = Object.entries(changed).map(([key, value]) => ` --set ${key}=${value}`);
      return (
        <>
          <Figures figures={figures} />
          <WarningList warnings={warnings} />
          <TableView table={valuesTable(demo, values)} />
          <code class="command">{`cuekit ideal ${demo.name}${flags.join("")}`}</code>
        </>
      );
    } catch (error) {
      return <Alert message={(error as Error).message} />;
    }
  }, [demo, changed]);
}

export function ExplorePage({ route, shown }: { route: Route; shown: boolean }): JSX.Element {
  const [view, setView] = useState(() => viewOf(route));
  const { demo, changed } = view;
  useEffect(() => {
    if (shown && route.topic) setView(viewOf(route));
  }, [route, shown]);
  useEffect(() => {
    if (!shown) return;
    const timer = setTimeout(() => history.replaceState(null, "", hashOf(view)), ADDRESS_DELAY);
    return () => clearTimeout(timer);
  }, [view, shown]);
  const sliders = (advanced: boolean): JSX.Element[] =>
    Object.entries(demo.settings)
      .filter(([, setting]) => Boolean(setting.advanced) === advanced)
      .map(([name, setting]) => (
        <SettingSlider
          key={`${demo.name} ${name}`}
          {...{ name, setting }}
          value={changed[name] ?? setting.typical}
          onChange={(value) => setView({ demo, changed: { ...changed, [name]: value } })}
        />
      ));
  const constants = sliders(true);
  return (
    <>
      <div class="side">
        <Select
          label="Observer"
          value={demo.name}
          choices={IDEAL_DEMOS.map(({ name, title }) => [name, title])}
          onChange={(name) => location.assign(`#/explore/${name}`)}
        />
        {sliders(false)}
        {constants.length > 0 && (
          <details>
            <summary>Constants of the model</summary>
            {constants}
          </details>
        )}
        <div class="row">
          <button type="button" onClick={() => setView({ demo, changed: {} })}>
            Reset
          </button>
          <CopyButton label="Copy link" text={() => new URL(hashOf(view), location.href).href} />
        </div>
      </div>
      <div class="view">
        <h1>{demo.title}</h1>
        <p>{demo.notice}</p>
        <Outcome {...view} />
      </div>
    </>
  );
}
