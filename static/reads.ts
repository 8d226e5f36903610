// Reads and makes Blobs on a thread of its own: slicing waits for the browser, and the rest is copying.

/** On file://, WebKit lets no worker read a Blob, even its own. The page's thread then serves the reads. */
export function canReadBlobs(): Promise<boolean> {
  return new Blob(["?"]).arrayBuffer().then(
    () => true,
    () => false,
  );
}

/** Answers bytes with a Blob of them, and groups with the bytes of each, in the order that they come. */
export function serveReads(port: MessagePort): void {
  port.onmessage = ({ data: groups }: MessageEvent<(ReadGroup & { id: number })[] | Bytes>) => {
    if (!Array.isArray(groups)) return port.postMessage(new Blob([groups]));
    readGroups(groups).forEach(async (reading, index) => {
      const bytes = await reading;
      port.postMessage({ id: groups[index]?.id, bytes }, bytes ? [bytes.buffer] : []);
    });
  };
}

export type Bytes = Uint8Array<ArrayBuffer>;

export interface Piece {
  blob: Blob;
  start: number;
  end: number;
}

/** Pieces to be read end to end. */
export interface ReadGroup {
  pieces: Piece[];
}

function readGroups(groups: ReadGroup[]): Promise<Bytes | undefined>[] {
  // The browser slices sooner while it is not reading.
  const blobs = groups.map(({ pieces }) => slicesOf(pieces));
  return blobs.map((slices) => {
    const blob = slices.length === 1 ? (slices[0] as Blob) : new Blob(slices);
    return readBlob(blob).catch(() => undefined);
  });
}

/** Slicing waits for the browser. Only a lone piece may go without, as a file that has grown would shift the next. */
function slicesOf(pieces: Piece[]): Blob[] {
  return pieces.map(({ blob, start, end }) =>
    pieces.length === 1 && start === 0 && end === blob.size ? blob : blob.slice(start, end),
  );
}

/** Streaming into a used buffer would save memory, but in Chromium such a read now and then never ends. */
async function readBlob(blob: Blob): Promise<Bytes> {
  return new Uint8Array(await blob.arrayBuffer());
}

/** The other end of `serveReads`. Until it is connected, it reads on its own thread. */
export class Reader {
  private waiting = new Map<number, (bytes?: Bytes) => void>();
  private awaitingBlobs: ((blob: Blob) => void)[] = [];
  private lastId = 0;
  private port: MessagePort | undefined;

  connect(port: MessagePort): void {
    this.port = port;
    port.onmessage = ({ data }: MessageEvent<{ id: number; bytes?: Bytes } | Blob>) => {
      if (data instanceof Blob) return this.awaitingBlobs.shift()?.(data);
      this.waiting.get(data.id)?.(data.bytes);
      this.waiting.delete(data.id);
    };
  }

  /** Takes the bytes away. */
  async blobOf(bytes: Bytes): Promise<Blob> {
    if (!this.port) return new Blob([bytes]);
    this.port.postMessage(bytes, [bytes.buffer]);
    return new Promise((resolve) => this.awaitingBlobs.push(resolve));
  }

  /** Resolves with the bytes of each group, or with nothing if one of its pieces cannot be read. */
  read(...groups: ReadGroup[]): Promise<Bytes | undefined>[] {
    if (!this.port) return readGroups(groups);
    const asked = groups.map((group) => ({ ...group, id: ++this.lastId }));
    this.port.postMessage(asked);
    return asked.map(({ id }) => new Promise((resolve) => this.waiting.set(id, resolve)));
  }
}
