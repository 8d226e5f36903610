// Reads the zips that the page saves, which have no comment and are small.

import { inflateRawSync } from "node:zlib";

export function unzip(zip: Buffer): Record<string, Buffer> {
  const members: Record<string, Buffer> = {};
  const directoryEnd = zip.length - 22;
  for (let at = zip.readUInt32LE(directoryEnd + 16); at < directoryEnd; ) {
    const [method, size, header] = [zip.readUInt16LE(at + 10), zip.readUInt32LE(at + 20), zip.readUInt32LE(at + 42)];
    const nameEnd = at + 46 + zip.readUInt16LE(at + 28);
    const start = header + 30 + zip.readUInt16LE(header + 26) + zip.readUInt16LE(header + 28);
    const stored = zip.subarray(start, start + size);
    members[zip.toString("utf8", at + 46, nameEnd)] = method === 0 ? stored : inflateRawSync(stored);
    at = nameEnd + zip.readUInt16LE(at + 30) + zip.readUInt16LE(at + 32);
  }
  return members;
}
