// Plants the rig's wasteful studio, starts a gateway, and answers one JSON request a line on standard input.
import readline from "node:readline";
import * as kit from "/opt/shared/recordings/openclaw/_kit/kit.mjs";
import { JOBS, plant } from "/opt/shared/recordings/openclaw/_kit/studio.mjs";

// With the scheduler off, a job runs only when the proof asks for it.
kit.writeConfig({ ...plant(false), cron: { enabled: false } });
await kit.start();
const minutes = [15, 10, 30];
for (const [name, message] of Object.entries(JOBS)) {
  const payload = { message, model: kit.GPT, lightContext: false, toolsAllow: ["*"], timeoutSeconds: 120 };
  await kit.rpcJob(name, minutes.shift(), payload);
}
for await (const line of readline.createInterface({ input: process.stdin })) {
  const [name, ...args] = JSON.parse(line);
  console.log("ANSWER " + JSON.stringify((await kit[name](...args)) ?? null));
}
