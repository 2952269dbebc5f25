import { Editor } from "../editor/Editor.js";
import { formatBytes, formatCount, plural } from "../format.js";
import { LEVELS } from "../model.js";
import { Icon } from "../parts/Icon.js";
import { Segments } from "../parts/Segments.js";
import { Select } from "../parts/Select.js";
import { openFile, rebuild, rebuildWith } from "../state/build.js";
import { editDraft } from "../state/drafts.js";
import { build, draft, openedFile } from "../state/store.js";
import { DraftPicker } from "./DraftPicker.js";
import { Problems } from "./Problems.js";

const LANGUAGE_NAMES = { assemblyscript: "AssemblyScript", wat: "Text format (.wat)" };
const RUNTIME_NAMES = {
  incremental: "Incremental runtime",
  minimal: "Minimal runtime",
  stub: "Stub runtime",
};

function FileCard({ file }: { file: File }) {
  const report = build.value?.recipe.file === file ? build.value.report : undefined;
  const count = report?.exports.length ?? 0;
  return (
    <div class="file">
      <Icon name="file" />
      <h3 class="mono">{file.name}</h3>
      <p>
        {formatBytes(file.size)}
        {report && ` · ${formatCount(count)} exported ${plural(count, "function")}`}
      </p>
      <ul aria-label="Features">
        {report?.features.map((feature) => (
          <li class="tag">{feature}</li>
        ))}
      </ul>
      <button
        onClick={() => {
          openFile(undefined);
        }}
      >
        Back to the editor
      </button>
    </div>
  );
}

function Options() {
  const { level, language, runtime, simd } = draft.value;
  const isText = !openedFile.value;
  const usesAsc = isText && language === "assemblyscript";
  return (
    <div class="bar options">
      <Segments
        label="Level"
        options={LEVELS}
        value={level}
        onChange={(level) => {
          rebuildWith({ level });
        }}
      />
      {usesAsc && (
        <label class="toggle" title="asc --enable simd">
          <input
            type="checkbox"
            role="switch"
            checked={simd}
            onChange={() => {
              rebuildWith({ simd: !simd });
            }}
          />
          SIMD
        </label>
      )}
      <div class="selects">
        {isText && (
          <Select
            label="Language"
            options={LANGUAGE_NAMES}
            value={language}
            onChange={(language) => {
              // The text is still in the other language, so there is nothing to build yet.
              editDraft({ language });
            }}
          />
        )}
        {usesAsc && (
          <Select
            label="Runtime"
            options={RUNTIME_NAMES}
            value={runtime}
            onChange={(runtime) => {
              rebuildWith({ runtime });
            }}
          />
        )}
      </div>
    </div>
  );
}

export function Source() {
  const file = openedFile.value;
  return (
    <section class="pane source" aria-label="Input">
      <div class="bar">
        <DraftPicker />
        <button
          class="primary"
          title="Ctrl+Enter or ⌘Enter in the editor"
          onClick={() => void rebuild()}
        >
          Optimize
        </button>
      </div>
      <Options />
      {file ? <FileCard file={file} /> : <Editor />}
      <Problems />
    </section>
  );
}
