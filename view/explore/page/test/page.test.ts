// The page's flows. page_test.go serves the models, and runs these in each browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { relay } from "./relay.ts";
import { download, drag, enter, eventually, isFirefox, onMap, open, page, see, seeAddress, seeInTheMiddle, texts, type } from "./user.ts";

const onTheMap = "#result li button:not(:has(.unmapped))";

test("words that are markup, or not UTF-8, are found, chosen and shown as text", async () => {
  await open();
  await see("#status", "The first 600 of 2,009 words");
  for (const [prefix, word] of [["<scr", "<script>alert(1)</script>"], ["caf", "caf\\xe9"]]) {
    await type("word", prefix);
    await see("#search li", word);
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    await see("h2", word);
    await page.reload();
    await see("h2", word);
    assert.equal(await page.evaluate(() => document.scripts.length), 1);
  }
});

test("an input method passes through 삭 on its way to 사과", { skip: isFirefox && "it cannot be driven" }, async () => {
  await open();
  await page.keyboard.press("/");
  const session = await page.createCDPSession();
  await session.send("Input.imeSetComposition", { text: "삭", selectionStart: 1, selectionEnd: 1 });
  await see("#search input, #search li", "삭|사과|삭제");
  await session.send("Input.insertText", { text: "사과" });
  await page.keyboard.press("Enter");
  await see("h2", "사과");
});

test("the chosen word stays in the middle while the map refines, and in another model", async () => {
  relay.isRefining = true;
  await open();
  await see("#export", "CSV (unfinished)");
  assert.equal((await download("#export")).name, "map-unfinished.csv");
  await enter("word", "w1");
  await see("#result .unmapped", /off map/);
  const [neighbour] = await texts(`${onTheMap} bdi`);
  await page.click(onTheMap);
  await seeInTheMiddle(neighbour);
  relay.isRefining = false;
  await see("#export", "CSV");
  await seeInTheMiddle(neighbour);
  await page.select("#model", "b%20c.bin");
  await see("#result[aria-busy=false] h2", neighbour);
  await seeInTheMiddle(neighbour);
});

test("a slow answer shows that it is awaited, and never replaces a later one", async () => {
  await open("word=w1");
  const release = relay.hold("word=w2");
  await enter("word", "w2");
  await see("#result[aria-busy=true] h2", "w1");
  await enter("word", "w3");
  await see("#result[aria-busy=false] h2", "w3");
  release();
  await seeInTheMiddle("w3");
  await see("h2", "w3");
});

test("the word stays in the middle of any window, and Enter returns to it", async () => {
  await open("word=w5");
  await page.setViewport({ width: 360, height: 700 });
  await seeInTheMiddle("w5");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  await page.setViewport({ width: 700, height: 360 });
  await seeInTheMiddle("w5");
  await enter("word", "w6");
  await seeInTheMiddle("w6");
  await page.click("#zoom-all");
  await seeAddress(/view=50000,50000,1.00$/);
  await enter("word", "w6");
  await seeAddress(/^#word=w6$/);
  await seeInTheMiddle("w6");
});

test("the address holds the view that keys, drags and double clicks leave", async () => {
  await open("word=w5&view=20000,30000,4.00");
  await page.focus("#map");
  await page.keyboard.press("+");
  await seeAddress(/^#word=w5&view=20000,30000,8.00$/);
  await page.reload();
  await see("#status", /^The first/);
  await drag(await onMap(0.5, 0.5), await onMap(0.6, 0.5));
  await seeAddress(/^#word=w5&view=186\d\d,30000,8.00$/);
  await page.mouse.click(...(await onMap(0.3, 0.3)), { count: 2 });
  await seeAddress(/^#word=w5&view=.*,16.00$/);
  await enter("word", "w6");
  await see("h2", "w6");
  await page.evaluate(() => history.back());
  await seeAddress(/^#word=w5&view=.*,16.00$/);
  await see("h2", "w5");
});

test("Enter asks again once the server is back", async () => {
  await open();
  relay.isDown = true;
  await enter("word", "king");
  await see(".error", /does not answer/);
  relay.isDown = false;
  await page.keyboard.press("Enter");
  await see("h2", "king");
  await seeInTheMiddle("king");
});

test("a draft is not searched, a double click counts once, and a new word starts at the top", async () => {
  await open("word=w1");
  await type("word", "pianx");
  await page.$eval("#panel", (panel) => panel.scrollTo(0, 1000));
  const [neighbour] = await texts("#result li:last-child bdi");
  await page.click("#result li:last-child button", { count: 2, delay: 100 });
  await see("#result[aria-busy=false] h2", neighbour);
  await see("#search input", neighbour);
  assert.equal(await page.$eval("#panel", (panel) => panel.scrollTop), 0);
});

test("Tab takes a completion, and a suggestion corrects its own field", async () => {
  await open("tab=analogy");
  await type("a", "ma");
  await see("#form li", "man");
  const widths = await page.$$eval("#form, #form ul:not([hidden])", (all) => all.map((e) => e.getBoundingClientRect().width));
  assert.equal(widths[1], widths[0]);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Tab");
  await page.keyboard.type("kingg");
  await enter("c", "woman");
  await see(".chip", /^king/);
  await page.click(".chip");
  await see("#form input, h2", "man|king|woman|queen");
  await open("tab=odd&odd=man,qeen,king");
  await page.click(".chip");
  await see("#form input, h2", "man, queen, king|queen");
});

test("lists keep their phrases, and results are named as the model took them", async () => {
  await open("tab=odd");
  await enter("odd", "man king, King++, woman");
  await see("#result li bdi", /^woman\|(king\|man king|man king\|king)$/);
  await see(".remark", /mean of man.*was read without/);
  await enter("odd", "man king woman");
  await see("#form input, h2", "man, king, woman|woman");
  await open("tab=axis&from=man&to=woman&on=king");
  await see("#result li", /king-0.71/);
});

test("a sense is marked only for a sentence that has the word", async () => {
  await open("tab=senses&word=w7");
  await enter("sentence", "w1 w7 w2");
  await see(".chosen h3", /used in the sentence/);
  await enter("sentence", "w1 w2");
  await see(".error", /does not have "w7"/);
  await see(".chosen", "");
});

test("Compare leaves models out, and says first how a word was understood", async () => {
  await open("tab=compare&word=man%20king&without=films.wl,notes.wl,old.wl,new.wl");
  await see(".columns h3", "a.wl|b c.bin");
  await see(".columns > :first-child > h3 + .remark", /mean of man/);
  await page.click('[name="a.wl"]');
  await see(".columns h3", "b c.bin");
});

test("a missing model is reported, and each model shows its loss", async () => {
  await open("model=gone.wl&tab=model&theme=dark");
  await see(".error", "This server has no model named gone.wl.");
  await page.click(".chip");
  await eventually(async () => assert.equal(await page.$eval("polyline", (line) => line.points.length), 3));
  assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), "rgb(14, 17, 23)");
  await page.select("#model", "b%20c.bin");
  await see("#result p", "2.000 after one epoch");
});

test("a cluster lists and exports its members, and leads back", async () => {
  await open();
  const [size] = await texts(".cluster small");
  const [name] = await texts(".cluster bdi");
  await page.click(".cluster");
  await see("h2, #result p", `${name}|${size} words · CSV`);
  const members = await texts(".members bdi");
  assert.ok(name.split(", ").every((word) => members.includes(word)));
  assert.equal((await download(".export")).rows.length, Number(size));
  await page.click(".members button");
  await see("h2", members[0]);
  await page.click(".back");
  await see("h2", name);
  await page.click(".back");
  await see("h3", "Clusters");
});

test("a region lists and exports what is in it", async () => {
  await open("word=w5");
  await seeInTheMiddle("w5");
  await page.click("#select");
  await drag(await onMap(0.4, 0.4), await onMap(0.6, 0.6));
  await see("h2", "Region");
  const members = await texts(".members bdi");
  assert.ok(members.includes("w5") && members.length < 100);
  assert.equal((await download(".export")).rows.length, members.length);
});

test("items are searched by label, coloured and filtered by column, and recommended", async () => {
  await open("model=films.wl");
  await see(".cluster bdi", /^Film/);
  await page.select("#colour", "column:genres");
  await see("#legend button", /Comedy/);
  await type("word", "2-3");
  await see("#search li", "Film 2-3, The");
  await page.click("#search li");
  await see("#search input, h2, dd", "Film 2-3, The|Film 2-3, The|Drama|1993");
  await enter("where", "colour=red");
  await see(".error", /names the column "colour"/);
  await enter("where", "genres=Comedy, year<1992");
  await see("#status", "All 40 items · 4 match");
  await see("#result li bdi", /^(Film [13]-[01], The\|?){4}$/);
  await page.click(".back");
  await see("h2, #result p", "Matches|4 items · CSV");

  await open("model=films.wl&tab=history");
  await enter("word", "Film 1-0, The");
  await see(".past bdi, #search input", "|Film 1-0, The");
  await see("li > button bdi", /^Film 1-/);
  await page.click("li > button");
  await see(".past bdi", /^Film 1-0, The\|Film 1-/);
  await page.click(".past button");
  await see(".past bdi", /^Film 1-[1-9], The$/);
  await page.click("#tabs :nth-child(4)");
  await eventually(async () => assert.match(await page.$eval("input[name=a]", (input) => input.placeholder), /^Film/));
});

test("documents are searched and read, and their clusters have words for names", async () => {
  await open("model=notes.wl");
  await see(".cluster bdi", /^t\d+w\d+, /);
  await enter("query", "unicorn");
  await see("li:first-child .hit bdi", /unicorn/);
  await page.click(".hit");
  await see(".text", /^The <b>unicorn.*Read all$/s);
  await page.click(".text button");
  await see(".text", /The end.$/);
  await page.click(".back");
  await see("li:first-child .hit bdi", /unicorn/);
});

test("Compare finds the words that changed, and runs give intervals", async () => {
  await open("model=old.wl&tab=compare&without=a.wl,b%20c.bin,films.wl,notes.wl");
  await see(".error, .changed bdi", /^(t1w0\|t2w0|t2w0\|t1w0)$/);
  await page.click('[data-key="t1w0"]');
  await see("p.changed", /^Changed from old.wl to new.wl: [\d.]+ \(.* to .*\)$/);
  await page.select("#colour", "change:new.wl");
  await see("#legend > *", /^steadychanged/);
  await page.click("#tabs :first-child");
  await see("li:first-child :is(.interval, .recurs)", /^0\.\d\d to [01]\.\d\d\|\d+%$/);
});
