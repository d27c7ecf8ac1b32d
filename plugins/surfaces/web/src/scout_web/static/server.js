// Requests. Ids stay strings throughout, since a number loses its last digits beyond 2^53.

let token = document.querySelector("meta[name=csrf-token]").content;

/** True once the page is on its way to the sign-in page, which leads back here. */
export let signingIn = false;

async function ask(address, options) {
  const response = await fetch(address, options).catch(() => {
    throw new Error("Scout is not answering. Start it again, and then try once more.");
  });
  if (response.status !== 401) return response;
  signingIn = true;
  location.assign(`/login?${new URLSearchParams({ next: location.pathname + location.search })}`);
  throw new Error("You were signed out.");
}

async function parsed(response) {
  const answer = await response.json().catch(() => ({ error: response.statusText }));
  if (!response.ok) throw Object.assign(new Error(answer.error), { current: answer.current });
  return answer;
}

export const get = async (address) => parsed(await ask(address));

/** The page's token goes out of date when Scout restarts, or another tab signs in. */
export const renewToken = async () => (token = (await get("/api/session")).csrf_token);

export async function post(address, body) {
  const send = () =>
    ask(address, {
      method: "POST",
      headers: { "Content-Type": "application/json", "X-CSRF-Token": token },
      body: JSON.stringify(body),
    });
  const response = await send();
  return parsed(response.status === 403 ? await renewToken().then(send) : response);
}

export async function page(address) {
  const response = await ask(address);
  if (!response.ok) throw new Error(`The page could not be read (${response.status}). Reload it.`);
  return new DOMParser().parseFromString(await response.text(), "text/html");
}
