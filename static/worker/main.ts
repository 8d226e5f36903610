// Runs the Go module, and does for it what only JavaScript can. A second copy reads files for the first,
// and more copies assist it with the table.

import { canReadBlobs, Reader, serveReads } from "../reads.ts";
import { type Assistant, Employer, hire } from "./assistants.ts";
import { addToModule, compile } from "./module.ts";
import { Store } from "./store.ts";

/** Enough for the reads that are ahead of an assistant. */
const ASSISTANT_BUDGET = 40 << 20;

const reader = new Reader();
const store = new Store(reader);
const post = (message: FromWorker) => postMessage(message);

/** Messages wait here until Go has started. */
let waiting: Asking[] = [];
let passToGo = (message: Asking) => void waiting.push(message);
/** The files of the next request that has any, which come in several messages. */
let arriving: GivenFile[] = [];
let compiled: WebAssembly.Module;
let assistants: Assistant[] = [];
/** In an assistant, it resolves once that has a way to read. */
let assisting: Promise<void> | undefined;
let shellWaiters: { resolve(bytes: Uint8Array): void; reject(error: Error): void }[] = [];

const tasks = new MessageChannel();
const taskWaiters: ((value: null) => void)[] = [];
tasks.port1.onmessage = () => taskWaiters.shift()?.(null);

/** What wasm/ calls. */
const rundownWorker = {
  store,
  post,
  /** Set in an assistant. */
  employer: undefined as Employer | undefined,
  hire(): Assistant[] {
    assistants = hire(compiled, store);
    return assistants;
  },
  dismiss(): void {
    for (const assistant of assistants.splice(0)) assistant.end("it was dismissed");
    post({ type: "dismiss" });
  },
  listen(handle: (message: Asking) => undefined): void {
    passToGo = handle;
    // Go cannot be called back from inside its own call.
    const early = waiting;
    waiting = [];
    queueMicrotask(() => early.forEach(handle));
  },
  nextTask(): Promise<null> {
    tasks.port2.postMessage(null);
    return new Promise((resolve) => taskWaiters.push(resolve));
  },
  shell(): Promise<Uint8Array> {
    post({ type: "shell" });
    return new Promise((resolve, reject) => shellWaiters.push({ resolve, reject }));
  },
  newDownload() {
    const parts: Promise<Blob>[] = [];
    return {
      write: (length: number) => void parts.push(reader.blobOf(store.transfer.slice(0, length))),
      save: async (name: string, type: string) =>
        post({ type: "download", name, blob: new Blob(await Promise.all(parts), { type }) }),
    };
  },
};

async function run(module: WebAssembly.Module): Promise<void> {
  compiled = module;
  const go = new Go();
  // Addresses above 2 GB arrive as negative numbers.
  const fill = (id: number, start: number, address: number, length: number): number =>
    store.fill(id, start, new Uint8Array(memory.buffer, address >>> 0, length >>> 0));
  const instance = await WebAssembly.instantiate(module, { ...go.importObject, rundown: { fill } });
  const memory = instance.exports.mem as WebAssembly.Memory;
  Object.assign(globalThis, { rundownWorker });
  await go.run(instance);
  throw new Error("it ran out of memory, or met a fault");
}

/** Serves the port, or hands it back to the page. */
async function offerReads(port: MessagePort): Promise<void> {
  if (await canReadBlobs()) serveReads(port);
  else postMessage(null, [port]);
}

function crash(cause: unknown): void {
  const message = { type: "crash", cause: cause instanceof Error ? cause.message : String(cause) } as const;
  if (rundownWorker.employer) rundownWorker.employer.send(message);
  else post(message);
}

/** An assistant has no screen to keep moving, so it reads on its own thread where it may. */
async function assist(port: MessagePort): Promise<void> {
  rundownWorker.employer = new Employer(port, store);
  store.budget = ASSISTANT_BUDGET;
  if (await canReadBlobs()) return;
  const { port1, port2 } = new MessageChannel();
  reader.connect(port1);
  postMessage(null, [port2]);
}

addEventListener("message", ({ data: message }: MessageEvent<ToWorker>) => {
  switch (message.type) {
    case "module":
      addToModule(message.bytes);
      break;
    case "run":
      reader.connect(message.port);
      compile().then(run).catch(crash);
      break;
    case "assist":
      assisting = assist(message.port);
      break;
    case "compiled":
      assisting?.then(() => run(message.module)).catch(crash);
      break;
    case "files":
      arriving.push(...message.files);
      break;
    case "serve-reads":
      void offerReads(message.port);
      break;
    case "shell":
      for (const waiter of shellWaiters) {
        if (message.error) waiter.reject(new Error(message.error));
        else waiter.resolve(new TextEncoder().encode(message.text));
      }
      shellWaiters = [];
      break;
    case "open":
      [message.files, arriving] = [arriving, []];
      store.add(message.files);
      store.begin(message.files);
      passToGo(message);
      void store.secure(message.files);
      break;
    case "refresh":
    case "glimpse":
      [message.files, arriving] = [arriving, []];
      store.add(message.files);
      passToGo(message);
      break;
    default:
      passToGo(message);
  }
});

addEventListener("messageerror", () => crash("a message could not be read"));
addEventListener("unhandledrejection", (event) => crash(event.reason));
