// Two clouds of dots scatter around a hidden source. The tighter cloud is the more reliable cue to where it is.
// To run another task, replace this file, and set the levels and conflicts in experiment.js in its units.

export const CANVAS = { width: 640, height: 280 };

/** `scatter` is the SD of the dots' horizontal positions, in pixels. */
const CLOUDS = {
  blue: { colour: "#0072b2", scatter: 34 },
  orange: { colour: "#e69f00", scatter: 51 },
};
const DOTS = 8;
const DOT_RADIUS = 5;
const ROW_HEIGHT = 12;
const MARK_LENGTH = 36;

/** The marks above and below the dots, which show where the middle is. */
export function drawMarks(canvas) {
  const pen = canvas.getContext("2d");
  pen.fillStyle = "#333";
  for (const top of [0, canvas.height - MARK_LENGTH]) pen.fillRect(canvas.width / 2 - 1, top, 2, MARK_LENGTH);
}

/** `values` holds each cloud's centre, in pixels right of the middle, or null to leave the cloud out. */
export function drawClouds(canvas, values, randomization) {
  drawMarks(canvas);
  const pen = canvas.getContext("2d");
  // Each dot has a row to itself, so that none hides another.
  const rows = randomization.shuffle(Array.from({ length: 2 * DOTS }, (_, row) => row - DOTS + 0.5));
  for (const [cue, { colour, scatter }] of Object.entries(CLOUDS)) {
    if (values[cue] === null) continue;
    pen.fillStyle = colour;
    for (const row of rows.splice(0, DOTS)) {
      const x = canvas.width / 2 + randomization.sampleNormal(values[cue], scatter);
      pen.beginPath();
      pen.arc(x, canvas.height / 2 + row * ROW_HEIGHT, DOT_RADIUS, 0, 2 * Math.PI);
      pen.fill();
    }
  }
}
