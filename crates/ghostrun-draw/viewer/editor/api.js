// Talking to the server. Each answer is lines of JSON, and hanging up cancels the work behind it.

const token = new URLSearchParams(location.hash.slice(1)).get("token") ?? "";

export class Refusal extends Error {
  /**
   * @param {Failure} failure
   * @param {number} status 0 if the server could not be reached.
   */
  constructor(failure, status) {
    super(failure.error);
    this.failure = failure;
    this.isCutOff = status !== 400;
  }
}

/** @param {unknown} error */
export function refusalOf(error) {
  if (error instanceof Refusal) return error;
  throw error;
}

/**
 * Ends quietly once `signal` is aborted.
 * @param {string} route
 * @param {object} body
 * @param {(line: Json) => void} take
 * @param {AbortSignal} [signal]
 */
export async function stream(route, body, take, signal) {
  const cutOff = () => {
    if (!signal?.aborted) throw new Refusal({ error: "the editor's server does not answer" }, 0);
  };
  const request = { method: "POST", headers: { "x-ghostrun-token": token }, body: JSON.stringify(body), signal };
  const response = await fetch(`/api/${route}`, request).catch(cutOff);
  const reader = response?.body?.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; response && reader;) {
    const chunk = await reader.read().catch(cutOff);
    if (!chunk || chunk.done) return;
    const lines = chunk.value.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    for (const line of lines) {
      if (signal?.aborted) return;
      if (!response.ok) throw new Refusal(JSON.parse(line), response.status);
      take(JSON.parse(line));
    }
  }
}

/**
 * For a route that answers with one line. It gives nothing once `signal` is aborted.
 * @param {string} route
 * @param {object} body
 * @param {AbortSignal} [signal]
 * @returns {Promise<Json>}
 */
export async function call(route, body = {}, signal) {
  let answer;
  await stream(route, body, (line) => (answer = line), signal);
  if (answer === undefined && !signal?.aborted) throw new Refusal({ error: "the answer was cut short" }, 0);
  return signal?.aborted ? undefined : answer;
}

/** @param {string} text */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {Failure} failure */
export function inWords({ error, help, line }) {
  return `${capitalised(`${line ? `line ${line}: ` : ""}${error}`)}.${help ? ` ${capitalised(help)}.` : ""}`;
}
