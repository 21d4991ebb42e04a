import contrast from "../../../examples/data/simulated-contrast.csv?raw";
import size from "../../../examples/data/simulated-size.csv?raw";
import ventriloquism from "../../../examples/data/simulated-ventriloquism.csv?raw";
import ventriloquismStudy from "../../../examples/studies/simulated-ventriloquism.json?raw";

/** Named by their paths in the package, so that the copied command runs there. */
export const EXAMPLES: readonly { title: string; files: () => File[] }[] = [
  { title: "Seen and felt size (simulated)", files: () => [new File([size], "examples/data/simulated-size.csv")] },
  {
    title: "Contrast detection (simulated)",
    files: () => [new File([contrast], "examples/data/simulated-contrast.csv")],
  },
  {
    title: "Ventriloquism (simulated)",
    files: () => [
      new File([ventriloquism], "examples/data/simulated-ventriloquism.csv"),
      new File([ventriloquismStudy], "examples/studies/simulated-ventriloquism.json"),
    ],
  },
];
