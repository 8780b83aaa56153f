// Writes pages with the command, and opens them from disk in Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const checkout = resolve(import.meta.dirname, "../..");
const command =
  process.env.ATTRIUM ??
  resolve(checkout, process.env.CARGO_TARGET_DIR ?? "target", "debug/attrium");

const folder = mkdtempSync(join(tmpdir(), "attrium-page-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
let files = 0;

/** @param {string[]} args */
export function attrium(...args) {
  return execFileSync(command, args, { encoding: "utf8", maxBuffer: 1 << 28 });
}

/** @param {string} text */
export function saveRegistry(text) {
  const path = join(folder, `${++files}.toml`);
  writeFileSync(path, text);
  return path;
}

/**
 * @param {string} registry The path of a TOML file.
 * @param {string[]} options
 */
export function writePage(registry, ...options) {
  const path = join(folder, `${++files}.html`);
  attrium("doc", registry, "-o", path, ...options);
  return path;
}

export function launch() {
  const found = () => execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" });
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? found().trim(),
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking"],
  });
}

/** One tab. An error of the script, or a request for anything but the file, fails a test. */
export class Tab {
  /**
   * @param {import("playwright-core").Browser} browser
   * @param {string} path
   * @param {import("playwright-core").BrowserContextOptions} [options]
   */
  static async open(browser, path, options) {
    const tab = new Tab(await browser.newPage({ offline: true, ...options }), path);
    await tab.go("");
    return tab;
  }

  /**
   * @param {import("playwright-core").Page} page
   * @param {string} path
   */
  constructor(page, path) {
    this.page = page;
    this.url = pathToFileURL(path).href;
    /** @type {string[]} */
    this.faults = [];
    page.on("pageerror", (error) => this.faults.push(String(error.stack)));
    page.on("console", (message) => this.faults.push(message.text()));
    page.on("request", (request) => {
      if (request.url().split("#")[0] !== this.url) this.faults.push(request.url());
    });
  }

  /** @param {string} address Without its `#`. */
  async go(address) {
    await this.page.goto(`${this.url}#${address}`);
    await this.settle();
  }

  /** Waits until the view is whole. */
  async settle() {
    await this.page.evaluate(() => new Promise(requestAnimationFrame));
    await this.page.locator("main:not([aria-busy=true])").waitFor();
    assert.deepEqual(this.faults, []);
  }

  /** @param {string[]} keys */
  async press(...keys) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.settle();
    }
  }

  address() {
    return this.page.evaluate(() => location.hash.slice(1));
  }

  /** @param {string} selector Within `main`. */
  async texts(selector) {
    const texts = await this.page.locator(`main ${selector}`).allTextContents();
    return texts.map((text) => text.trim());
  }

  /**
   * The cells of each row of the tables in a section, or in the whole view.
   * @param {string} [title]
   */
  rows(title) {
    const within = title
      ? `section:has(> h2:text-is("${title}"), > h2 > a:text-is("${title}"))`
      : "";
    const rows = this.page.locator(`main ${within} tbody tr`);
    return rows.evaluateAll((all) =>
      all.map((row) => [...row.cells].map((it) => it.textContent.trim())),
    );
  }

  /** What each label of the view says. */
  async facts() {
    const [labels, contents] = [await this.texts("dt"), await this.texts("dd")];
    return Object.fromEntries(labels.map((label, at) => [label, contents[at]]));
  }
}
