// Talking to the service. The key is sent as a header, so no other site's page can have a browser send it.
import { useEffect, useState } from "preact/hooks";
import { here, place, state, update, useShared } from "./state.js";

const KEY = "whyso-key";

export class Gone extends Error {}

export async function unlock() {
  const { ticket } = place();
  if (!ticket) return;
  history.replaceState(null, "", here({ ticket: "" }));
  try {
    localStorage.setItem(KEY, (await send("unlock", { method: "POST" }, ticket)).key);
    update({ locked: null });
  } catch (error) {
    // An address that is opened twice is no trouble to the browser that has its key.
    update({ locked: localStorage.getItem(KEY) ? null : error.message });
  }
}

export function lock() {
  localStorage.removeItem(KEY);
  update({ locked: "You have locked this page.", notice: null });
}

export function get(path, fields = {}, signal = undefined) {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  return send(`${path}?${new URLSearchParams(given)}`, { signal });
}

export function post(path, fields) {
  return send(path, { method: "POST", body: JSON.stringify(fields) });
}

async function send(path, options, secret = localStorage.getItem(KEY)) {
  if (!secret) {
    update({ locked: state.locked ?? "This browser has no key to it." });
    throw new Error(state.locked);
  }
  let response, reply;
  try {
    response = await fetch(path, { ...options, headers: { Authorization: `Bearer ${secret}`, "Content-Type": "application/json" } });
    reply = await response.json();
  } catch (cause) {
    update({ isGone: true });
    throw new Gone("whyso does not answer.", { cause });
  }
  if (state.isGone) update({ isGone: false, version: state.version + 1 });
  if (response.status === 401) update({ locked: reply.error.message });
  if (!response.ok) throw Object.assign(new Error(reply.error.message), reply.error);
  return reply;
}

// The last data stays in view until the next has come. A reply that the reader has moved on from is dropped.
export function useLoaded(load, inputs) {
  const { version } = useShared();
  const [loaded, setLoaded] = useState({});
  useEffect(() => {
    let isWanted = true;
    update({ loading: state.loading + 1 });
    load()
      .then((data) => isWanted && setLoaded({ data }))
      .catch((error) => isWanted && setLoaded((old) => (error instanceof Gone ? { ...old, error } : { error })))
      .finally(() => update({ loading: state.loading - 1 }));
    return () => (isWanted = false);
  }, [version, JSON.stringify(inputs)]);
  return loaded;
}

export function useGet(path, fields) {
  return useLoaded(() => get(path, fields), [path, fields]);
}
