// Holds file bytes outside the Go heap, which never shrinks. What has been read is kept, up to a
// budget, because a chosen file cannot be read again once it has changed on disk.

const BUDGET = 256 << 20;
const SMALLEST_READ = 64 << 10;
const LARGEST_READ = 4 << 20;
/** Loose files are read ahead of need when they come to no more than this in all. */
const READ_AT_ONCE = 32 << 20;

interface Source extends Pick<GivenFile, "size" | "blob" | "handle" | "url"> {
  runs: Run[];
  /** The Blobs of a spool. */
  parts?: Blob[];
}

interface Run {
  source: Source;
  start: number;
  end: number;
  bytes?: Uint8Array;
  loading?: Promise<void>;
  /** Whether it was read because the one before it was. */
  inSequence: boolean;
}

export class Store {
  /** All bytes go to and from Go through this. */
  readonly transfer = new Uint8Array(256 << 10);
  private sources = new Map<number, Source>();
  /** Least recently used first. */
  private kept = new Set<Run>();
  private keptBytes = 0;
  private lastSpool = -1;

  add(files: GivenFile[]): void {
    for (const file of files) {
      this.forget(file.source);
      this.sources.set(file.source, { ...file, runs: [] });
    }
  }

  /** Reads small files now, so that they stay readable when a running agent appends to them. */
  async secure(files: GivenFile[]): Promise<void> {
    const fragile = files.filter((file) => file.blob instanceof File && !file.handle);
    if (fragile.reduce((sum, file) => sum + file.size, 0) > READ_AT_ONCE) return;
    for (const file of fragile) {
      const source = this.sources.get(file.source);
      for (let at = 0; source && at < source.size; ) {
        const run = runAt(source, at) ?? this.load(source, at, LARGEST_READ);
        await run.loading?.catch(() => {}); // whoever needs the file will be told
        at = run.end;
      }
    }
  }

  /**
   * Copies up to `length` bytes from `start` into `transfer` and returns how many, 0 at the end of the
   * file. If they are not here yet, it returns a promise to try again after.
   */
  fill(id: number, start: number, length: number): number | Promise<void> {
    const source = this.sources.get(id);
    if (!source) return Promise.reject(new Error("it has been closed"));
    if (start >= source.size) return 0;
    const run = runAt(source, start) ?? this.load(source, start, length);
    // Read the next run while Go parses this one.
    if (run.inSequence && run.end < source.size && !runAt(source, run.end)) this.load(source, run.end, 0);
    if (!run.bytes) return run.loading as Promise<void>;
    if (this.kept.delete(run)) this.kept.add(run);
    const from = start - run.start;
    const bytes = run.bytes.subarray(from, from + Math.min(length, this.transfer.length));
    this.transfer.set(bytes);
    return bytes.length;
  }

  private load(source: Source, at: number, length: number): Run {
    const before = runAt(source, at - 1);
    const size = Math.min(Math.max(length, SMALLEST_READ, before ? 4 * (before.end - before.start) : 0), LARGEST_READ);
    const next = source.runs[indexAfter(source, at)];
    const end = Math.min(at + size, next?.start ?? source.size);
    const run: Run = { source, start: at, end, inSequence: before !== undefined && size > 4 * SMALLEST_READ };
    source.runs.splice(indexAfter(source, at), 0, run);
    run.loading = fetchBytes(source, at, end).then((bytes) => this.keep(run, bytes));
    run.loading.catch(() => this.drop(run));
    return run;
  }

  private keep(run: Run, bytes: Uint8Array): void {
    run.bytes = bytes;
    if (!run.source.runs.includes(run)) return;
    this.kept.add(run);
    this.keptBytes += bytes.length;
    for (const oldest of this.kept) {
      if (this.keptBytes <= BUDGET) break;
      this.drop(oldest);
    }
  }

  private drop(run: Run): void {
    if (this.kept.delete(run)) this.keptBytes -= run.bytes?.length ?? 0;
    run.source.runs = run.source.runs.filter((other) => other !== run);
  }

  newSpool(): number {
    this.lastSpool--;
    this.sources.set(this.lastSpool, { size: 0, runs: [], parts: [] });
    return this.lastSpool;
  }

  append(id: number, length: number): void {
    const source = this.sources.get(id);
    if (!source?.parts) return;
    const bytes = this.transfer.slice(0, length);
    const run: Run = { source, start: source.size, end: source.size + bytes.length, inSequence: false };
    source.parts.push(new Blob([bytes]));
    source.blob = undefined;
    source.size = run.end;
    source.runs.push(run);
    this.keep(run, bytes);
  }

  forget(id: number): void {
    const source = this.sources.get(id);
    for (const run of source?.runs ?? []) this.drop(run);
    this.sources.delete(id);
  }
}

/** The index of the first run that starts after `at`. */
function indexAfter(source: Source, at: number): number {
  let [low, high] = [0, source.runs.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((source.runs[middle] as Run).start > at) high = middle;
    else low = middle + 1;
  }
  return low;
}

function runAt(source: Source, at: number): Run | undefined {
  const run = source.runs[indexAfter(source, at) - 1];
  return run && at < run.end ? run : undefined;
}

async function fetchBytes(source: Source, start: number, end: number): Promise<Uint8Array> {
  if (source.url) {
    const response = await fetch(source.url, { headers: { Range: `bytes=${start}-${end - 1}` }, cache: "no-store" });
    if (response.status !== 206) throw new Error(`the server answered ${response.status}`);
    return new Uint8Array(await response.arrayBuffer());
  }
  source.blob ??= new Blob(source.parts);
  for (let attempt = 1; ; attempt++) {
    try {
      return new Uint8Array(await source.blob.slice(start, end).arrayBuffer());
    } catch (cause) {
      if (!source.handle || attempt === 5) {
        throw new Error("it has changed or moved since it was chosen; open it again", { cause });
      }
      source.blob = await source.handle.getFile();
    }
  }
}
