// What the screens share, and the address, which holds where the reader is.
import { useLayoutEffect, useState } from "preact/hooks";

// Raising `version` makes every screen load its data again.
export const state = { version: 0, loading: 0, isGone: false, locked: null, notice: null, dialog: null };
const watchers = new Set();

export function update(changes) {
  Object.assign(state, changes);
  watchers.forEach((watcher) => watcher({}));
}

export function useShared() {
  const [, watcher] = useState();
  useLayoutEffect(() => (watchers.add(watcher), () => watchers.delete(watcher)), []);
  return state;
}

export function place() {
  const [, path, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s);
  return { path, space: "default", ...Object.fromEntries(new URLSearchParams(query)) };
}

export function address(path, fields = {}) {
  const { space } = { ...place(), ...fields };
  const given = Object.entries({ ...fields, space: space === "default" ? "" : space }).filter(([, value]) => value);
  return `#/${path}${given.length ? "?" + new URLSearchParams(given) : ""}`;
}

// The same screen, with other filters.
export function here(changes) {
  const { path, ...fields } = place();
  return address(path, { ...fields, ...changes });
}

export function go(hash) {
  location.hash = hash;
}
