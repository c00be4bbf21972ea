// The client for the server's JSON API.

const PROGRESS_MEDIA_TYPE = "application/x-ndjson";
// 502 and 504 come from a reverse proxy whose upstream server is down.
const RETRYABLE_STATUSES = [502, 503, 504];

/** The server is unreachable or busy, so the same request can succeed later. */
export class UnavailableError extends Error {}

function throwConnectionError(cause) {
  throw new UnavailableError("Emendo is not answering", { cause });
}

async function postJson(endpoint, body, { accept = "*/*", signal } = {}) {
  const response = await fetch(`api/${endpoint}`, {
    method: "POST",
    headers: { "Content-Type": "application/json", Accept: accept },
    body: JSON.stringify(body),
    signal,
  }).catch(throwConnectionError);
  if (response.ok) return response;
  if (RETRYABLE_STATUSES.includes(response.status)) throw new UnavailableError("Emendo is busy");
  const { error = `HTTP status ${response.status}` } = await response.json().catch(() => ({}));
  throw new Error(error);
}

/** Returns the check result. `onProgress` receives the fraction of the text that has been checked. */
export async function requestCheck(request, { signal, onProgress }) {
  const response = await postJson("check", request, { accept: PROGRESS_MEDIA_TYPE, signal });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let buffer = "";
  while (true) {
    const { value, done } = await reader.read().catch(throwConnectionError);
    if (done) throwConnectionError(new Error("the response ended before the result"));
    const lines = value.split("\n");
    lines[0] = buffer + lines[0];
    buffer = lines.pop();
    for (const line of lines) {
      const message = JSON.parse(line);
      if ("error" in message) throw new Error(message.error);
      if ("suggestions" in message) return message;
      onProgress(message.progress);
    }
  }
}

export const requestOpen = async (request) => (await postJson("open", request)).json();

export const requestSave = async (request) => (await postJson("save", request)).blob();
