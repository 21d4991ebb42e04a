import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { RESULT_STYLE } from "../report/style.ts";
import { AnalysePage } from "./analyse/page.tsx";
import { CorrespondencePage } from "./correspondence/page.tsx";
import { ExplorePage } from "./explore/page.tsx";
import { PlanPage } from "./plan/page.tsx";
import { Readout } from "./results/readout.tsx";
import { type Route, useRoute } from "./route.ts";

const PAGES: { name: string; title: string; Page: (props: { route: Route; shown: boolean }) => JSX.Element }[] = [
  { name: "analyse", title: "Analyse", Page: AnalysePage },
  { name: "explore", title: "Explore", Page: ExplorePage },
  { name: "correspondence", title: "Correspondence", Page: CorrespondencePage },
  { name: "plan", title: "Plan", Page: PlanPage },
];

function ThemeChoice(): JSX.Element {
  const [scheme, setScheme] = useState("light dark");
  useEffect(() => document.documentElement.style.setProperty("color-scheme", scheme), [scheme]);
  return (
    <select aria-label="Theme" value={scheme} onChange={(event) => setScheme(event.currentTarget.value)}>
      <option value="light dark">System theme</option>
      <option value="light">Light</option>
      <option value="dark">Dark</option>
    </select>
  );
}

export function App(): JSX.Element {
  const route = useRoute();
  const current = PAGES.find(({ name }) => name === route.page) ?? PAGES[0];
  // A page stays mounted once opened, so that its files and running jobs survive a visit to another.
  const opened = useRef(new Set<string>()).current.add(current.name);
  useEffect(() => {
    document.title = `${current.title} – cuekit`;
  }, [current]);
  return (
    <>
      <style>{RESULT_STYLE}</style>
      <header>
        <b>cuekit</b>
        <nav aria-label="Pages">
          {PAGES.map(({ name, title }) => (
            <a key={name} href={`#/${name}`} aria-current={name === current.name ? "page" : undefined}>
              {title}
            </a>
          ))}
        </nav>
        <span class="hint">Your data stay on this computer.</span>
        <ThemeChoice />
      </header>
      <main>
        {PAGES.filter(({ name }) => opened.has(name)).map(({ name, Page }) => (
          <div key={name} class="page" id={name} hidden={name !== current.name}>
            <Page route={route} shown={name === current.name} />
          </div>
        ))}
        <Readout />
      </main>
    </>
  );
}
