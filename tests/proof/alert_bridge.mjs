// Starts a gateway that talks to the mock Telegram, and answers one JSON request a line on standard input.
import readline from "node:readline";
import * as kit from "/opt/shared/recordings/openclaw/_kit/kit.mjs";

const telegram = { enabled: true, botToken: "1:stub", apiRoot: "http://127.0.0.1:8398", dmPolicy: "allowlist", allowFrom: ["1001"] };
// With the scheduler off, a job runs only when the proof asks for it.
kit.writeConfig({ ...kit.baseConfig(), channels: { telegram }, cron: { enabled: false } });
await kit.start();
for await (const line of readline.createInterface({ input: process.stdin })) {
  const [name, ...args] = JSON.parse(line);
  console.log("ANSWER " + JSON.stringify((await kit[name](...args)) ?? null));
}
