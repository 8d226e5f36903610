// Runs the Go module, and does for it what only JavaScript can. A second copy reads files for the first.

import { Reader, serveReads } from "./reader.ts";
import { Store } from "./store.ts";

/**
 * Go would grow its memory in small steps, and each one makes the browser collect its own garbage: a third
 * of the time of an index. These 384 MB are only address space until Go uses them.
 */
const RESERVED_PAGES = 6144;

const reader = new Reader();
const store = new Store(reader);
const post = (message: FromWorker) => postMessage(message);

/** Messages wait here until Go has started. */
let waiting: Asking[] = [];
let deliver = (message: Asking) => void waiting.push(message);
let shellWaiters: { resolve(bytes: Uint8Array): void; reject(error: Error): void }[] = [];

const tasks = new MessageChannel();
const taskWaiters: ((value: null) => void)[] = [];
tasks.port1.onmessage = () => taskWaiters.shift()?.(null);

/** What wasm/ calls. */
const rundownWorker = {
  store,
  post,
  listen(handle: (message: Asking) => undefined): void {
    deliver = handle;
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
    const parts: Blob[] = [];
    return {
      write: (length: number) => void parts.push(new Blob([store.transfer.subarray(0, length)])),
      save: (name: string, type: string) => post({ type: "download", name, blob: new Blob(parts, { type }) }),
    };
  },
};

async function run(module: WebAssembly.Module): Promise<void> {
  Object.assign(globalThis, { rundownWorker });
  const go = new Go();
  const instance = await WebAssembly.instantiate(module, go.importObject);
  (instance.exports.mem as WebAssembly.Memory).grow(RESERVED_PAGES);
  await go.run(instance);
  throw new Error("it ran out of memory, or met a fault");
}

function crash(cause: unknown): void {
  post({ type: "crash", cause: cause instanceof Error ? cause.message : String(cause) });
}

addEventListener("message", ({ data: message }: MessageEvent<ToWorker>) => {
  switch (message.type) {
    case "module":
      run(message.module).catch(crash);
      break;
    case "ask-reads":
      reader.connect(message.port);
      break;
    case "serve-reads":
      serveReads(message.port);
      break;
    case "shell":
      for (const waiter of shellWaiters) {
        if (message.error) waiter.reject(new Error(message.error));
        else waiter.resolve(new TextEncoder().encode(message.text));
      }
      shellWaiters = [];
      break;
    case "open":
      store.add(message.files);
      store.begin(message.files);
      deliver(message);
      void store.secure(message.files);
      break;
    case "refresh":
      store.add(message.files);
      deliver(message);
      break;
    default:
      deliver(message);
  }
});

addEventListener("unhandledrejection", (event) => crash(event.reason));
