// Calls the sandbox's kit for OpenClaw: one JSON request a line on standard input, and one answer to each.
import readline from "node:readline";
import * as kit from "/opt/shared/recordings/openclaw/_kit/kit.mjs";
import * as studio from "/opt/shared/recordings/openclaw/_kit/studio.mjs";

const functions = { ...kit, ...studio };
for await (const line of readline.createInterface({ input: process.stdin })) {
  const [name, ...args] = JSON.parse(line);
  console.log("ANSWER " + JSON.stringify((await functions[name](...args)) ?? null));
}
