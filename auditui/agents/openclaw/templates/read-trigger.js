// An auditui pre-check. It wakes the model when one of these files has changed, and once more after that, since a
// trigger cannot read the answer. OpenClaw keeps the returned state only if the run succeeds.
const files = {{files}};
// News or not, the model is woken in these minutes of the day, and after this many seconds without a run.
const zone = {{zone}};
const wakeWindows = {{windows}};
const longestSleep = {{longest_sleep}};
// A larger result fails the trigger. The model then reads the files itself.
const mostBytes = 60000;

function minuteOfDay() {
  const now = new Date();
  if (!zone) return now.getHours() * 60 + now.getMinutes();
  const format = { timeZone: zone, hour: "2-digit", minute: "2-digit", hourCycle: "h23" };
  const [hour, minute] = new Intl.DateTimeFormat("en-GB", format).format(now).split(":");
  return Number(hour) * 60 + Number(minute);
}

// The state may hold 16 kB at most.
function checksum(text) {
  let sum = 0;
  for (const character of text) sum = (sum * 65599 + character.codePointAt(0)) % 68719476731;
  return `${text.length}-${sum}`;
}

async function decide() {
  let message = "These files have been read for you already. Use this text, and do not read them again.";
  for (const path of files) {
    const result = await read({ path });
    const text = typeof result === "string" ? result : result.content;
    if (typeof text !== "string") throw new Error("not a text");
    message += `\n\n--- ${path} ---\n${text}`;
  }
  const last = trigger.state ?? {};
  const seen = checksum(message);
  const now = Date.now() / 1000;
  const minute = minuteOfDay();
  const slept = now - (last.time ?? 0);
  const isDue = slept < 0 || slept > longestSleep || wakeWindows.some(([start, end]) => start <= minute && minute < end);
  if (seen === last.seen && last.twice && !isDue) return { fire: false, state: last };
  const state = { seen, twice: seen === last.seen, time: now };
  const bytes = encodeURIComponent(JSON.stringify(message)).replace(/%../g, "x").length;
  return bytes > mostBytes ? { fire: true, state } : { fire: true, message, state };
}

// Whatever goes wrong here, the model is woken.
json(await decide().catch(() => ({ fire: true, state: {} })));
