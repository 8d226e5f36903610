// Keeps the hosted viewer available offline. Only the files named at build time are ever
// stored, so a session cannot end up in the cache.

declare const self: ServiceWorkerGlobalScope;
/** The hashed files of this release, relative to the scope. */
declare const ASSETS: string[];
/** Changes with any file of the site, which makes browsers install this worker anew. */
declare const RELEASE: string;

const { scope } = self.registration;
// Several viewers may share an origin, and so its caches.
const cachePrefix = `rundown ${scope} `;
const cacheName = cachePrefix + RELEASE;
const page = `${scope}index.html`;
const assets = ASSETS.map((name) => scope + name);

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));
self.addEventListener("fetch", (event) => {
  const { request } = event;
  const address = request.url.replace(/[?#].*/, "");
  if (request.mode === "navigate" && (address === scope || address === page)) {
    event.respondWith(newestPage(request));
  } else if (request.method === "GET" && assets.includes(address)) {
    event.respondWith(cached(address).then((response) => response ?? fetch(request)));
  }
});

async function install(): Promise<void> {
  const cache = await caches.open(cacheName);
  await cache.addAll([new Request(page, { cache: "no-cache" }), ...assets]);
  await self.skipWaiting();
}

async function activate(): Promise<void> {
  const older = (await caches.keys()).filter((name) => name.startsWith(cachePrefix) && name !== cacheName);
  await Promise.all(older.map((name) => caches.delete(name)));
  await self.clients.claim();
}

/** Asks the network first, so that a new release shows on the next visit. */
async function newestPage(request: Request): Promise<Response> {
  const fresh = await fetch(request.url, { cache: "no-cache", redirect: "manual" }).catch(() => Response.error());
  if (fresh.type !== "error" && fresh.status < 500) return fresh;
  const kept = await cached(page);
  // Some servers redirect index.html, and a navigation refuses a response marked as redirected.
  return kept ? new Response(kept.body, kept) : fresh;
}

function cached(url: string): Promise<Response | undefined> {
  return caches.match(url, { cacheName, ignoreVary: true });
}

export {};
