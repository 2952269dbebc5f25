import type { Report } from "whittle-wasm";
import {
  compareSizes,
  compareTimes,
  formatBytes,
  formatCount,
  formatTime,
  plural,
} from "../format.js";
import type { Variant } from "../model.js";
import { Bars } from "../parts/Bars.js";
import { variantsOf } from "../state/race.js";
import type { Build } from "../state/store.js";
import { RunTime } from "./RunTime.js";

function Removed({ report: { removed, runtime } }: { report: Report }) {
  const counts = Object.entries(removed).filter(([, count]) => count > 0);
  return (
    <section class="card" aria-label="Removed">
      <h2>Removed</h2>
      <ul class="counts">
        {counts.map(([subject, count]) => (
          <li>
            <strong>{formatCount(count)}</strong> {plural(count, subject)}
          </li>
        ))}
      </ul>
      <p class="footnote">
        {runtime
          ? `AssemblyScript runtime: ${runtime}`
          : "No AssemblyScript runtime was recognised, so only the general passes ran."}
      </p>
    </section>
  );
}

export function Compare({ build }: { build: Build }) {
  const barsOf = (measure: (variant: Variant) => number | undefined) =>
    variantsOf(build)
      .map((variant) => ({ variant, value: measure(variant) }))
      .filter(({ value }) => value !== undefined);
  const sizes = { format: formatBytes, compare: compareSizes };
  const times = { format: formatTime, compare: compareTimes };
  return (
    <div class="compare">
      <RunTime build={build} />
      <Bars title="Size" bars={barsOf(({ binary }) => binary.length)} {...sizes} />
      <Bars title="Gzipped" bars={barsOf(({ gzipped }) => gzipped)} {...sizes} />
      <Bars title="Optimizing time" bars={barsOf(({ optimizingMs }) => optimizingMs)} {...times} />
      <Removed report={build.report} />
      {build.warnings.map((warning) => (
        <p class="card warning">{warning}</p>
      ))}
    </div>
  );
}
