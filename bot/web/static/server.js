// The chat's two requests. A failure is an Error whose message is ready to show.

import { language, say } from "./page.js";

const ADDRESS = `/chat/${language}`;
const GATEWAY_ERRORS = [502, 503, 504];

export async function fetchSetup() {
  return (await request({})).json();
}

export async function exchange({ text = "", button = "", photos = [], replied = [] }, onProgress) {
  const body = new FormData();
  body.append("text", text);
  body.append("button", button);
  for (const data of replied) body.append("replied", data);
  for (const photo of photos) body.append("photo", photo, "photo");
  const response = await request({ method: "POST", body });
  try {
    for await (const line of lines(response.body)) {
      const event = JSON.parse(line);
      if (event.reply) return event.reply;
      onProgress(event.progress);
    }
  } catch (cause) {
    throw unreachable(cause);
  }
  throw unreachable();
}

async function request(options) {
  const response = await fetch(new URL(ADDRESS, location.origin), options).catch((cause) => {
    throw unreachable(cause);
  });
  if (GATEWAY_ERRORS.includes(response.status)) throw unreachable();
  if (response.ok) return response;
  const isOurs = response.headers.get("content-type")?.startsWith("text/plain");
  const reason = isOurs ? await response.text() : `${response.status} ${response.statusText}`;
  throw new Error(say("web.refused", { reason }));
}

function unreachable(cause) {
  return new Error(say("web.unreachable"), { cause });
}

async function* lines(stream) {
  const reader = stream.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const parts = chunk.value.split("\n");
    parts[0] = unfinished + parts[0];
    unfinished = parts.pop();
    yield* parts;
  }
}
