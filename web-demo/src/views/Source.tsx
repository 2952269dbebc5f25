import { Editor } from "../editor/Editor.js";
import { EXAMPLES } from "../examples.js";
import { formatBytes, formatCount, plural } from "../format.js";
import { LEVELS } from "../model.js";
import { Icon } from "../parts/Icon.js";
import { Segments } from "../parts/Segments.js";
import { rebuild, rebuildWith, showSource } from "../state/build.js";
import { build, draft, type OpenedFile, openedFile } from "../state/store.js";

const examples = Object.entries(EXAMPLES);

function ExamplePicker() {
  const { source, language } = draft.value;
  const shown = openedFile.value ? undefined : examples.find(([, it]) => it.source === source);
  const own = language === "wat" ? "Your text format" : "Your AssemblyScript";
  const choose = (wanted: string) => {
    showSource({ ...examples.find(([name]) => name === wanted)?.[1], entry: "run" });
  };
  return (
    <select
      class="picker"
      aria-label="Example"
      value={shown?.[0] ?? ""}
      onChange={(event) => {
        choose(event.currentTarget.value);
      }}
    >
      <option value="" disabled hidden>
        {openedFile.value ? "Examples" : own}
      </option>
      {examples.map(([name]) => (
        <option value={name}>{name}</option>
      ))}
    </select>
  );
}

function FileCard({ file }: { file: OpenedFile }) {
  const { exports = [], report } = build.value ?? {};
  const features = report?.features ?? [];
  return (
    <div class="file">
      <Icon name="file" />
      <h3 class="mono">{file.name}</h3>
      <p>
        {formatBytes(file.bytes.length)} · {formatCount(exports.length)} exported{" "}
        {plural(exports.length, "function")}
      </p>
      <ul aria-label="Features">
        {features.map((feature) => (
          <li class="tag">{feature}</li>
        ))}
      </ul>
      <button
        onClick={() => {
          showSource();
        }}
      >
        Back to the editor
      </button>
    </div>
  );
}

export function Source() {
  const file = openedFile.value;
  return (
    <section class="pane source" aria-label="Input">
      <div class="bar">
        <ExamplePicker />
        <Segments
          label="Level"
          options={LEVELS}
          value={draft.value.level}
          onChange={(level) => {
            rebuildWith({ level });
          }}
        />
        <button
          class="primary"
          title="Ctrl+Enter or ⌘Enter in the editor"
          onClick={() => void rebuild()}
        >
          Optimize
        </button>
      </div>
      {file ? <FileCard file={file} /> : <Editor />}
    </section>
  );
}
