import { render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Notice } from "./acts.js";
import { html, number, Title } from "./parts.js";
import { Profile, Told, Try } from "./screens/agents.js";
import { Changes } from "./screens/changes.js";
import { Health, HealthLine } from "./screens/health.js";
import { Home } from "./screens/home.js";
import { Item } from "./screens/item.js";
import { Beliefs, Messages } from "./screens/lists.js";
import { questionsIn, Review } from "./screens/review.js";
import { get, lock, unlock, useGet } from "./service.js";
import { address, go, place, state, update, useShared } from "./state.js";

const SCREENS = { "": Home, beliefs: Beliefs, messages: Messages, item: Item, review: Review, told: Told, profile: Profile, try: Try, changes: Changes, health: Health };
const TABS = [["Overview", ""], ["Beliefs", "beliefs", "item"], ["Messages", "messages"], ["Review", "review"], ["Agents", "told", "profile", "try"], ["Changes", "changes"]];
const POLL_MS = 5000;
const PATIENCE_MS = 15000;
const SETTLE_MS = 150;

function Page() {
  const { locked, isGone, notice, dialog } = useShared();
  if (locked) return html`<main><${Locked} why=${locked} /></main>`;
  return html`<${Unlocked} key=${place().space} at=${place()} isGone=${isGone} />${dialog}<${Notice} notice=${notice} />`;
}

function Unlocked({ at, isGone }) {
  const [screen, id] = at.path.split("/");
  const Screen = Object.hasOwn(SCREENS, screen) ? SCREENS[screen] : Missing;
  const status = useStatus(at.space);
  const review = useGet("/v1/review", { space: at.space });
  const waiting = review.data ? questionsIn(review.data).length : 0;
  const tab = ([name, ...paths]) => html`<a href=${address(paths[0])} aria-current=${paths.includes(screen) ? "page" : undefined}>
    ${name}${name === "Review" && waiting > 0 && html` <span class="badge contested">${number(waiting)}</span>`}
  </a>`;
  return html`<header>
      <button class="skip" onClick=${() => document.querySelector("main").focus()}>Skip to the content</button>
      <div class="top">
        <b class="name">whyso</b>
        <${HealthLine} status=${status} isGone=${isGone} />
        <${Spaces} space=${at.space} />
        <button class="plain" onClick=${lock}>Lock</button>
      </div>
      <nav aria-label="Main">${TABS.map(tab)}</nav>
    </header>
    <main tabindex="-1">
      ${isGone && html`<p class="problem" role="alert">whyso does not answer, so what you see may be out of date. Run <code>whyso up</code>, and this page will go on by itself.</p>`}
      ${!isGone && screen !== "health" && status?.problems.slice(0, 2).map((problem) => html`<p class="problem" role="alert">${problem.message}</p>`)}
      <${Screen} key=${at.path} ...${at} id=${id} status=${status} review=${review} />
    </main>`;
}

// It also notices that the service is gone or back, and that an agent has stored something.
function useStatus(space) {
  const [status, setStatus] = useState();
  useEffect(() => {
    let timer, last, isWanted = true;
    const poll = async () => {
      try {
        const now = document.hidden && last ? last : await get("data/status", { space }, AbortSignal.timeout(PATIENCE_MS));
        const isSettled = !now.pending || now.pending === last?.pending;
        if (last && isSettled && (now.facts !== last.facts || now.memories !== last.memories || now.pending !== last.pending)) update({ version: state.version + 1 });
        setStatus((last = now));
      } catch (error) {
        setStatus({ problems: [{ message: error.message }] });
      }
      if (isWanted) timer = setTimeout(poll, POLL_MS);
    };
    poll();
    return () => ((isWanted = false), clearTimeout(timer));
  }, [space]);
  return status;
}

function Spaces({ space }) {
  const names = [...new Set([space, ...(useGet("/v1/spaces").data?.spaces.map((each) => each.name) ?? [])])].sort();
  return (names.length > 1 || space !== "default") && html`<select aria-label="Space" onChange=${(event) => go(address("", { space: event.target.value }))}>
    ${names.map((name) => html`<option key=${name} value=${name} selected=${name === space}>${name}</option>`)}
  </select>`;
}

function Locked({ why }) {
  return html`<${Title}>This page is locked<//>
    <p role="alert">${why} To open it, run this in your own terminal:</p>
    <pre>whyso dashboard</pre>`;
}

function Missing() {
  return html`<${Title}>There is no such page<//><p><a href=${address("")}>Go to the overview</a></p>`;
}

// A screen has its height only once its data has come, so that is when the reader's place is restored.
let scrollTarget = history.state?.scroll ?? 0;
let shownPath = place().path;
let saving;

function Keeper() {
  const { loading, notice } = useShared();
  useEffect(() => {
    if (loading) return;
    const timer = setTimeout(() => {
      if (scrollTarget !== null) scrollTo(0, scrollTarget);
      scrollTarget = null;
      // The button that was pressed may have gone with its row.
      if (document.activeElement === document.body) document.getElementById("undo")?.focus({ preventScroll: true });
    }, SETTLE_MS);
    return () => clearTimeout(timer);
  }, [loading, notice, location.hash]);
}

function savePlace() {
  if (scrollTarget === null) history.replaceState({ scroll: scrollY }, "");
}

history.scrollRestoration = "manual";
addEventListener("scroll", () => (clearTimeout(saving), (saving = setTimeout(savePlace, SETTLE_MS))));
addEventListener("click", savePlace, true);
for (const move of ["wheel", "touchmove", "keydown"]) addEventListener(move, () => (scrollTarget = null), { passive: true });
addEventListener("hashchange", async () => {
  scrollTarget = history.state?.scroll ?? null;
  if (scrollTarget === null) scrollTo(0, 0);
  await unlock();
  if (shownPath !== place().path) document.querySelector("main")?.focus({ preventScroll: true });
  shownPath = place().path;
  update({ dialog: null });
});

await unlock();
render(html`<${Page} /><${Keeper} />`, document.body);
