// The client for the editor's server. Each response is a stream of JSON lines. Aborting a request also cancels the
// server's work on it.

import { capitalise } from "../format.js";
/** The secret that the server demands with each request. It is in the fragment of the address that `edit` prints. */
const token = new URLSearchParams(location.hash.slice(1)).get("token") ?? "";

/** A request that failed, because the server rejected it or could not be reached. */
export class RequestError extends Error {
  /**
   * @param {Failure} failure
   * @param {number} status The HTTP status, or 0 if the server could not be reached.
   */
  constructor(failure, status) {
    super(failure.error);
    this.failure = failure;
    // 400 means that the server rejected this one request. After any other status, no request will work.
    this.isDisconnected = status !== 400;
  }
}

/**
 * Returns a caught `error` if it is a `RequestError`. Any other error is a bug, and is thrown again.
 * @param {unknown} error
 */
export function asRequestError(error) {
  if (error instanceof RequestError) return error;
  throw error;
}

/**
 * Posts `body` to an endpoint, and calls `onLine` with each line of the response. Throws a `RequestError` if the
 * request fails, but returns quietly once `signal` is aborted.
 * @param {string} endpoint
 * @param {object} body
 * @param {(line: Json) => void} onLine
 * @param {AbortSignal} [signal]
 */
export async function stream(endpoint, body, onLine, signal) {
  const throwUnlessAborted = () => {
    if (!signal?.aborted) throw new RequestError({ error: "the editor's server does not answer" }, 0);
  };
  const request = { method: "POST", headers: { "x-ghostrun-token": token }, body: JSON.stringify(body), signal };
  const response = await fetch(`/api/${endpoint}`, request).catch(throwUnlessAborted);
  const reader = response?.body?.pipeThrough(new TextDecoderStream()).getReader();
  for (let partialLine = ""; response && reader;) {
    const chunk = await reader.read().catch(throwUnlessAborted);
    if (!chunk || chunk.done) return;
    const lines = chunk.value.split("\n");
    // A chunk may end in the middle of a line.
    lines[0] = partialLine + lines[0];
    partialLine = lines.pop() ?? "";
    for (const line of lines) {
      if (signal?.aborted) return;
      if (!response.ok) throw new RequestError(JSON.parse(line), response.status);
      onLine(JSON.parse(line));
    }
  }
}

/**
 * Posts `body` to an endpoint that responds with one line, and returns that line. Returns undefined if `signal` is
 * aborted.
 * @param {string} endpoint
 * @param {object} body
 * @param {AbortSignal} [signal]
 * @returns {Promise<Json>}
 */
export async function call(endpoint, body = {}, signal) {
  let answer;
  await stream(endpoint, body, (line) => (answer = line), signal);
  if (answer === undefined && !signal?.aborted) throw new RequestError({ error: "the answer was cut short" }, 0);
  return signal?.aborted ? undefined : answer;
}

/**
 * A failure as sentences for the user.
 * @param {Failure} failure
 */
export function describeFailure({ error, help, line }) {
  return `${capitalise(`${line ? `line ${line}: ` : ""}${error}`)}.${help ? ` ${capitalise(help)}.` : ""}`;
}
