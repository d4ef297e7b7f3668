// What a user does and sees, in the browser at the path WORDLOOM_BROWSER.

import assert from "node:assert/strict";
import { after, beforeEach } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { launch } from "puppeteer-core";
import { address, relay } from "./relay.ts";

const executablePath = process.env.WORDLOOM_BROWSER ?? "";
export const isFirefox = executablePath.includes("firefox");
const patience = 120_000;
const wide = { width: 1100, height: 700 };

// Neither browser can look up a name, so it reaches nothing but this machine.
const browser = await launch({
  executablePath,
  timeout: patience,
  defaultViewport: wide,
  ...(isFirefox
    ? { browser: "firefox", extraPrefsFirefox: { "network.dns.disabled": true } }
    : { args: ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])] }),
});
export const page = await browser.newPage();
page.setDefaultTimeout(patience);

const errors: unknown[] = [];
page.on("pageerror", (error) => errors.push(error));
beforeEach(async () => {
  Object.assign(relay, { isDown: false, isRefining: false, held: undefined });
  if (page.viewport()?.width !== wide.width) await page.setViewport(wide);
});
after(async () => {
  await browser.close();
  assert.deepEqual(errors, []);
});

/** Waits until a check passes. */
export async function eventually(check: () => Promise<unknown>): Promise<void> {
  for (const start = Date.now(); ; await sleep(100)) {
    try {
      return void (await check());
    } catch (error) {
      if (Date.now() - start > patience / 2) throw error;
    }
  }
}

/** Returns the texts, or the values, of the elements that are shown. */
export function texts(selector: string): Promise<string[]> {
  return page.$$eval(selector, (all) => all.filter((e) => e.checkVisibility()).map((e) => (e instanceof HTMLInputElement ? e.value : (e.textContent ?? ""))));
}

/** Waits until those texts, joined by "|", are as wanted. */
export function see(selector: string, want: string | RegExp): Promise<void> {
  return eventually(async () => {
    const got = (await texts(selector)).join("|");
    if (typeof want === "string") assert.equal(got, want, `${selector} shows ${got}, not ${want}`);
    else assert.match(got, want);
  });
}

let visits = 0;

/** Loads the page anew, and waits for its map. */
export async function open(hash = ""): Promise<void> {
  await page.goto(`${address}?visit=${visits++}#${hash}`);
  await see("#status", relay.isRefining ? /refining$/ : /^(?!Loading)(?!.*refining)/);
}

/** Replaces the text of a field. */
export async function type(name: string, text: string): Promise<void> {
  await page.$eval(`input[name=${name}]`, (input) => {
    input.focus();
    input.select();
  });
  await page.keyboard.type(text);
}

export async function enter(name: string, text: string): Promise<void> {
  await type(name, text);
  await page.keyboard.press("Enter");
}

/** Returns a point of the map, given as shares of its width and height. */
export async function onMap(across = 0.5, down = 0.5): Promise<[number, number]> {
  const { x, y, width, height } = await page.$eval("#map", (map) => map.getBoundingClientRect().toJSON());
  return [x + across * width, y + down * height];
}

/** Waits until pointing at the middle of the map shows a word. */
export async function seeInTheMiddle(word: string): Promise<void> {
  await eventually(async () => {
    await page.mouse.move(...(await onMap(0.4))); // Firefox ignores a move to where the pointer is
    await page.mouse.move(...(await onMap()));
    assert.deepEqual(await texts("#tip"), [word]);
  });
}

export async function drag(from: [number, number], to: [number, number]): Promise<void> {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 3 });
  await page.mouse.up();
}

export function seeAddress(want: RegExp): Promise<void> {
  return eventually(async () => assert.match(await page.evaluate(() => location.hash), want));
}

/** Returns the name and the rows of the file behind a link. */
export async function download(selector: string): Promise<{ name: string; rows: string[] }> {
  const [name, href] = await page.$eval(`a${selector}` as "a", (link) => [link.download, link.href]);
  return { name, rows: (await (await fetch(href)).text()).trimEnd().split("\n").slice(1) };
}
