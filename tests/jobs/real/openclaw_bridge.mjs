// Starts a gateway whose scheduler is off, and answers one JSON request a line on standard input.
import readline from "node:readline";
import * as kit from "/opt/shared/recordings/openclaw/_kit/kit.mjs";

kit.writeConfig({ ...kit.baseConfig(), cron: { enabled: false } });
await kit.start();
for await (const line of readline.createInterface({ input: process.stdin })) {
  const [name, ...args] = JSON.parse(line);
  console.log("ANSWER " + JSON.stringify((await kit[name](...args)) ?? null));
}
