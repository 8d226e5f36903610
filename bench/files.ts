// The files of an input.

import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";

export function isFolder(path: string): boolean {
  return statSync(path).isDirectory();
}

export function filesOf(path: string): string[] {
  return isFolder(path) ? readdirSync(path).flatMap((name) => filesOf(join(path, name))) : [path];
}
