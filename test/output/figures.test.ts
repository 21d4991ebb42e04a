import fc from "fast-check";
import { decode } from "fast-png";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { svgToPng } from "../../dist/node.js";
import { csvText, tableCsv } from "../../src/figures/csv.ts";
import { layOutFigure } from "../../src/figures/layout.ts";
import { rampBytes } from "../../src/figures/ramp.ts";
import { ticksOf } from "../../src/figures/scale.ts";
import { figureSvg } from "../../src/figures/svg.tsx";
import { safeName } from "../../src/report/names.ts";

const unit = { label: "Unit", domain: [0, 1] };
const figureOf = (marks, x = unit, y = unit) => ({ id: "f", title: "F", caption: "", panels: [{ x, y, marks }] });

/** The colour drawn at a share of the data area's width and height, from its top left. */
async function colourAt(figure, across, down) {
  const { data, width, channels } = decode(await svgToPng(figureSvg(figure)));
  const [panel] = layOutFigure(figure).panels;
  const [x, y] = [panel.x + panel.left + across * panel.width, panel.y + panel.top + down * panel.height];
  const at = channels * (Math.round(2 * y) * width + Math.round(2 * x));
  return [...data.slice(at, at + 3)];
}

describe("drawing", () => {
  test("a point lies where its coordinates say, on linear and log axes", async () => {
    const marks = [{ type: "points", points: [{ x: 10, y: 0.5 }], colour: 1 }];
    const log = { label: "", scale: "log", domain: [1, 100] };
    expect(await colourAt(figureOf(marks, log), 0.5, 0.5)).toEqual([0xd5, 0x5e, 0]);
    expect(await colourAt(figureOf(marks, { ...log, scale: "linear" }), 0.5, 0.5)).toEqual([255, 255, 255]);
  });

  test("a map's first row is at the bottom, or at the top when y is reversed", async () => {
    const map = { type: "heatmap", width: 2, height: 2, x: [0, 1], y: [0, 1], values: [0, 1, 2, 3], ramp: "grey" };
    expect(await colourAt(figureOf([map]), 0.75, 0.75)).toEqual([85, 85, 85]);
    expect(await colourAt(figureOf([map], unit, { ...unit, reverse: true }), 0.75, 0.25)).toEqual([85, 85, 85]);
  });

  test("missing values are transparent in a ramp, and others are clipped to it", () => {
    expect([...rampBytes([Number.NaN, -5, 9], [0, 1], "grey")]).toEqual([0, 0, 0, 0, 0, 0, 0, 255, 255, 255, 255, 255]);
  });

  test("any numbers give a drawing with finite coordinates", () => {
    const value = fc.oneof(fc.double({ min: -1e12, max: 1e12 }), fc.constantFrom(Number.NaN, Infinity, 0));
    const points = fc.array(fc.record({ x: value, y: value, yInterval: fc.tuple(value, value) }), { maxLength: 4 });
    const drawn = fc.property(points, fc.constantFrom("linear", "log"), (points, scale) => {
      const [x, y] = [points.map((point) => point.x), points.map((point) => point.y)];
      const marks = [
        { type: "points", points },
        { type: "bars", points },
        { type: "line", x, y },
        { type: "diagonal" },
      ];
      const svg = figureSvg(figureOf(marks, { label: "", scale }, { label: "", scale }));
      expect(svg.replace(/<title>.*?<\/title>/gs, "")).not.toMatch(/NaN|Infinity/);
    });
    fc.assert(drawn, { seed: 1, numRuns: 300 });
  });

  test("ticks have distinct labels inside the domain", () => {
    const span = fc.tuple(fc.double({ min: -8, max: 8, noNaN: true }), fc.double({ min: 0.001, max: 9, noNaN: true }));
    const labelled = fc.property(span, fc.constantFrom("linear", "log"), ([from, decades], scale) => {
      const labels = ticksOf({ label: "", scale }, [10 ** from, 10 ** (from + decades)], 5).map(({ label }) => label);
      expect(labels.length).toBeGreaterThan(1);
      expect(new Set(labels).size).toBe(labels.length);
    });
    fc.assert(labelled, { seed: 1 });
  });

  test("markup and control characters in labels leave well-formed SVG", async () => {
    const text = '</text><script>alert("x")</script> ]]> \u0001 &amp;';
    const svg = figureSvg(
      figureOf([{ type: "points", series: text, points: [{ x: 0, y: 0, label: text }] }], { label: text }),
    );
    expect(svg).not.toContain("<script");
    expect(decode(await svgToPng(svg)).width).toBe(960);
  });
});

describe("tables", () => {
  test("formulas stay text, and signed numbers stay numbers", () => {
    const rows = [["=cmd()", "-5", -5, "-2+3", "@a", "=1\n2", Number.NaN]];
    expect(Papa.parse(csvText(["+a"], rows).trim(), { delimiter: "," }).data).toEqual([
      ["'+a"],
      ["'=cmd()", "-5", "-5", "'-2+3", "'@a", "'=1\n2", ""],
    ]);
  });

  test("an estimate becomes three columns, at full precision", () => {
    const rows = [
      ["a", { estimate: 1 / 3, lower: null, upper: 2 }],
      ["b", null],
    ];
    expect(tableCsv({ id: "t", title: "", columns: [{ name: "who" }, { name: "pse" }], rows })).toBe(
      `who,pse,pse_lower,pse_upper\na,${1 / 3},,2\nb,,,\n`,
    );
  });
});

test("file names hold only letters, digits and hyphens", () => {
  fc.assert(
    fc.property(fc.string({ unit: "binary" }), (text) => /^[\p{L}\p{N}][\p{L}\p{N}-]*$/u.test(safeName(text))),
    { seed: 1 },
  );
  expect(safeName("subject-../x")).toBe("subject-x");
  expect(safeName("conflict = -2")).toBe("conflict-minus-2");
});
