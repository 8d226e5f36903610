// The JavaScript half of serve.go: turns a fetch event into calls to the Go handler.

import module from "./worker.wasm";

interface Answer {
  status: number;
  headers: [string, string][];
  /** Gives the next chunk, or null at the end. Passing false drops the rest. Absent without a body. */
  read?: (wanted: boolean) => Uint8Array | null;
}

declare const Go: new () => {
  importObject: WebAssembly.Imports;
  exited: boolean;
  run(instance: WebAssembly.Instance): Promise<void>;
};
declare function rundownServe(method: string, url: string, headers: [string, string][]): Answer;

let go: InstanceType<typeof Go> | undefined;

export default {
  fetch(request: Request & { cf?: { clientAcceptEncoding?: string } }): Response {
    // Go needs random numbers to start, which Workers refuse in the global scope.
    if (!go || go.exited) {
      go = new Go();
      void go.run(new WebAssembly.Instance(module, go.importObject));
    }
    const asked = new Headers(request.headers);
    // Cloudflare rewrites this header, and keeps the client's own aside.
    if (request.cf?.clientAcceptEncoding) asked.set("Accept-Encoding", request.cf.clientAcceptEncoding);
    const { status, headers, read } = rundownServe(request.method, request.url, [...asked]);
    // Without "manual", the runtime would gzip a precompressed body again.
    const init = { status, headers, encodeBody: "manual" };
    return new Response(read && body(read, request.signal), init);
  },
};

function body(read: NonNullable<Answer["read"]>, disconnected: AbortSignal): ReadableStream<Uint8Array> {
  let open = true;
  const next = (wanted: boolean): Uint8Array | null => {
    const chunk = open ? read(wanted) : null;
    open = chunk !== null;
    return chunk;
  };
  const drop = (): void => void next(false);
  disconnected.addEventListener("abort", drop);
  return new ReadableStream({
    pull(controller) {
      const chunk = next(true);
      if (chunk) controller.enqueue(chunk);
      else controller.close();
    },
    cancel: drop,
  });
}
