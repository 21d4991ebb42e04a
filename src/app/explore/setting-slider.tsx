import { tickStep } from "d3-array";
import type { JSX } from "preact";
import type { Setting } from "../../analyses/ideal/demo.ts";
import { fromUnit, toUnit } from "../../model/parameter.ts";
import { formatNumber } from "../../support/format.ts";
import { Slider, Switch } from "../controls/fields.tsx";
import { labelOf } from "../controls/form-values.ts";

const STEPS = 100;

/** A slider that gives round numbers, so that the address and the command are short and exact. */
export function SettingSlider(props: {
  name: string;
  setting: Setting;
  value: number;
  onChange(value: number): void;
}): JSX.Element {
  const { name, setting, value, onChange } = props;
  const { range, scale = "linear", unit = "", description } = setting;
  const described = { label: labelOf(name), hint: description, shown: `${formatNumber(value, 4)} ${unit}`.trim() };
  if (setting.step && range[0] === 0 && range[1] === 1) {
    return <Switch {...described} value={value === 1} onChange={(on) => onChange(Number(on))} />;
  }
  if (scale === "linear") {
    const step = setting.step ?? tickStep(...range, STEPS);
    const [min, max] = [Math.ceil(range[0] / step - 1e-9), Math.floor(range[1] / step + 1e-9)];
    return (
      <Slider
        {...described}
        {...{ min, max }}
        step={1}
        value={value / step}
        onChange={(steps) => onChange(Number((steps * step).toPrecision(12)))}
      />
    );
  }
  const valueAt = (steps: number): number => Number(fromUnit(setting, steps / STEPS).toPrecision(3));
  const move = (steps: number): void => {
    // A whole number may need several steps to change, and an arrow key makes only one.
    const whole = valueAt(steps) > value ? Math.ceil : Math.floor;
    onChange(setting.step ? whole(valueAt(steps)) : valueAt(steps));
  };
  return <Slider {...described} min={0} max={STEPS} step={1} value={STEPS * toUnit(setting, value)} onChange={move} />;
}
