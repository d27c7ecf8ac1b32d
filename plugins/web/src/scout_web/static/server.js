// Requests. Ids stay strings throughout, since a number loses its last digits beyond 2^53.

const token = document.querySelector("meta[name=csrf-token]").content;

class Refusal extends Error {
  constructor(answer) {
    super(answer.error);
    this.current = answer.current;
  }
}

async function ask(address, options) {
  try {
    return await fetch(address, options);
  } catch {
    throw new Error("Scout is not answering. Is `scout web` still running?");
  }
}

export async function post(id, action, body) {
  const response = await ask(`/api/evaluations/${id}/${action}`, {
    method: "POST",
    headers: { "Content-Type": "application/json", "X-CSRF-Token": token },
    body: JSON.stringify(body),
  });
  const answer = await response.json().catch(() => ({ error: response.statusText }));
  if (!response.ok) throw new Refusal(answer);
  return answer;
}

export async function page(address) {
  const response = await ask(address);
  if (!response.ok) throw new Error(`The page could not be read (${response.status}). Reload it.`);
  return new DOMParser().parseFromString(await response.text(), "text/html");
}
