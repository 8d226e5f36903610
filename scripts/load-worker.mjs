// Times the first request to dist/worker on workerd, then sends 10,000 more, 50 at a time.
// Fails if an answer is wrong or memory keeps growing. After ./build.sh and npm install:
//
//   node scripts/load-worker.mjs

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { Agent, get } from "node:http";
import { createRequire } from "node:module";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { crc32 } from "node:zlib";

const REQUESTS = 10_000;
const AT_ONCE = 50;
const ROUNDS = 10;

const dist = fileURLToPath(new URL("../dist/", import.meta.url));
const names = ["index.html", "sw.js", ...readdirSync(`${dist}site/assets`).map((name) => `assets/${name}`)];
const cases = names
  .filter((name) => !name.endsWith(".gz"))
  .map((name) => ({ name, sum: crc32(readFileSync(`${dist}site/${name}${name.endsWith(".bin") ? "" : ".gz"}`)) }));

const flags = ["serve", `${dist}worker/workerd.capnp`, "--socket-addr=http=127.0.0.1:0", "--control-fd=1"];
const server = spawn(createRequire(import.meta.url)("workerd").default, flags, {
  stdio: ["ignore", "pipe", "inherit"],
});
process.on("exit", () => server.kill("SIGKILL"));
const [line] = await once(createInterface(server.stdout), "line");
const target = { host: "127.0.0.1", port: JSON.parse(line).port, agent: new Agent({ keepAlive: true }) };

async function ask(name) {
  const [response] = await once(
    get({ ...target, path: `/${name}`, headers: { "Accept-Encoding": "gzip" } }),
    "response",
  );
  assert.equal(response.statusCode, 200, name);
  return response;
}

async function check({ name, sum }) {
  let received = 0;
  for await (const chunk of await ask(name)) received = crc32(chunk, received);
  assert.equal(received, sum, `the body of ${name}`);
}

async function time(label, request) {
  const start = performance.now();
  await check(request);
  console.log(`${label}: ${(performance.now() - start).toFixed(1)} ms`);
}

const residentMB = () => Math.round(execFileSync("ps", ["-o", "rss=", "-p", String(server.pid)]) / 1024);

await time("first request", cases[0]);
for (const request of cases) await time(request.name, request);

const memory = [];
for (let round = 1; round <= ROUNDS; round++) {
  let left = REQUESTS / ROUNDS;
  const client = async () => {
    while (left > 0) await check(cases[left-- % cases.length]);
    // Clients that leave in the middle of a download must not cost memory either.
    (await ask(cases.at(-1).name)).destroy();
  };
  await Promise.all(Array.from({ length: AT_ONCE }, client));
  memory.push(residentMB());
  console.log(`${(round * REQUESTS) / ROUNDS} requests: ${memory.at(-1)} MB resident`);
}

const early = Math.max(...memory.slice(0, ROUNDS / 2));
const late = Math.max(...memory.slice(ROUNDS / 2));
assert.ok(late <= early * 1.15, `memory grew from ${early} MB to ${late} MB`);
console.log("ok");
process.exit();
