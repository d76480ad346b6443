// An auditui pre-check. OpenClaw keeps the returned state only if the run succeeds, so a receipt that comes back
// tells the helper that the model has had its news. Whatever goes wrong here, the model is woken.
const helper = {{helper}};
const memory = {{memory}};
// A larger result fails the trigger.
const mostBytes = 60000;
// A trigger has 30 seconds.
const waitMs = 25000;

const state = { receipt: trigger.state?.receipt ?? "" };
let output = "";
try {
  const result = await exec({ command: `${helper} ${state.receipt}`, yieldMs: waitMs });
  output = result?.exitCode === 0 ? String(result.aggregated) : "";
} catch {}

const order = /^(?:sleep|wake (\d+-\d+))$/m.exec(output);
if (!order) {
  const message =
    "The pre-check failed or was too slow, so run your command yourself. " +
    `It may have fetched something first: read the files in ${memory}/pending, and delete those that you have read.`;
  json({ fire: true, message, state });
} else if (!order[1]) {
  json({ fire: false, state });
} else {
  let message = output.slice(order.index + order[0].length).trim();
  const bytes = encodeURIComponent(JSON.stringify(message)).replace(/%../g, "x").length;
  if (bytes > mostBytes) {
    message = `Your command has been run for you already. Do not run it again. Read all its output in ${memory}/news.txt`;
  }
  json({ fire: true, message, state: { receipt: order[1] } });
}
