// F for the command: this whole process.

import { readFileSync } from "node:fs";
import { filesOf } from "./files";
import { parseLines } from "./parse";

for (const file of filesOf(process.argv[2] ?? "")) parseLines(readFileSync(file, "utf8"));
