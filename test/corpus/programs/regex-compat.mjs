// asc transform: marks three fields of assemblyscript-regex 1.6.4 as definitely assigned (`field!: T`),
// which asc 0.28 demands. Leaves node_modules untouched and changes no logic.
import { CommonFlags, NodeKind } from "assemblyscript";

const fields = new Set(["Matcher._flags", "RegExp.flags", "RegExp.groupMarkers"]);

export default class {
  afterParse(parser) {
    for (const source of parser.sources) {
      if (!source.internalPath.includes("assemblyscript-regex/")) continue;
      for (const statement of source.statements) {
        if (statement.kind !== NodeKind.ClassDeclaration) continue;
        for (const member of statement.members) {
          if (fields.has(`${statement.name.text}.${member.name.text}`))
            member.flags |= CommonFlags.DefinitelyAssigned;
        }
      }
    }
  }
}
