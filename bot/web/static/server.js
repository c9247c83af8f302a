// The chat page's requests. A failure is an Error whose message is ready to show.

import { language, say } from "./page.js";

const GATEWAY_ERRORS = [502, 503, 504];

// Reads "chat", "transcript", "board", "library" or "indexing".
export async function read(name) {
  return (await request(name)).json();
}

// Returns the board as it is afterwards, with a `notice` if the edit was refused.
export async function sendEdit(edit) {
  const headers = { "Content-Type": "application/json" };
  return (await request("board", { method: "POST", headers, body: JSON.stringify(edit) })).json();
}

export async function exchange({ photos = [], ...fields }, onProgress = () => {}) {
  const body = new FormData();
  for (const [name, values] of Object.entries(fields)) {
    for (const value of [values ?? []].flat()) body.append(name, value);
  }
  for (const photo of photos) body.append("photo", photo);
  const response = await request("chat", { method: "POST", body });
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

async function request(name, options) {
  const address = new URL(`/${name}/${language}`, location.origin);
  const response = await fetch(address, options).catch((cause) => {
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
