import { expect } from "@playwright/test";
import { expectAccessible } from "./accessibility.ts";
import { adminPassword, needsChromium, test } from "./fixtures.ts";
import { centreOf } from "./person.ts";

needsChromium();

const markup = "<img src=x onerror=alert(1)>";

const chainJob = `
type: transformation
pipeline:
  components:
    Numbers: { type: generate-sequence, parameters: { endValue: 5 } }
    Write: { type: rewrite-table, sources: [Numbers], parameters: { targetTable: numbers } }
design:
  components:
    Numbers: { position: { x: 0, y: 0 } }
    Write: { position: { x: 320, y: 0 } }
`;

const linkBetween = (person, from: string, to: string) => person.canvas.getByLabel(`link from ${from} to ${to}`);

test("a graph is spliced, rejoined, copied, arranged and annotated", async ({ admin }) => {
  const { page } = admin;
  const { keyboard, mouse } = page;
  const at = (name: string) => centreOf(admin.component(name));
  await admin.openExample();
  await admin.importJob("Chain.tran.yaml", chainJob);
  await admin.waitForJob("Chain");

  await test.step("a component that is dropped on a link is spliced in, and Ctrl-Delete rejoins", async () => {
    const [numbers, frame] = [await at("Numbers"), await admin.canvas.boundingBox()];
    await admin.dropComponent("Distinct", numbers.x + 160 - frame.x, numbers.y - frame.y);
    await expect(linkBetween(admin, "Distinct", "Write")).toBeAttached();
    await expect(linkBetween(admin, "Numbers", "Write")).not.toBeAttached();
    await keyboard.press("ControlOrMeta+Delete");
    await expect(linkBetween(admin, "Numbers", "Write")).toBeAttached();
    await keyboard.press("ControlOrMeta+z");
    await expect(linkBetween(admin, "Numbers", "Distinct")).toBeAttached();
    await expect(linkBetween(admin, "Numbers", "Write")).not.toBeAttached();
  });

  await test.step("a click shows a component's properties after an undone addition, and among several", async () => {
    await admin.component("Distinct").click();
    await keyboard.press("ControlOrMeta+d");
    await expect(page.getByLabel("Component name")).not.toHaveValue("Distinct");
    await keyboard.press("ControlOrMeta+z");
    await expect(page.getByText("Transformation with 3 components")).toBeVisible();
    await admin.component("Numbers").click();
    await expect(page.getByLabel("Component name")).toHaveValue("Numbers");
    await keyboard.press("ControlOrMeta+a");
    await expect(page.getByText("3 components are selected")).toBeVisible();
    await admin.component("Distinct").click();
    await expect(page.getByLabel("Component name")).toHaveValue("Distinct");
  });

  await test.step("a link says why it cannot land, and Escape cancels it, as it does a drag", async () => {
    const numbers = await at("Numbers");
    await admin.component("Distinct").getByTitle("Output").hover();
    await mouse.down();
    await mouse.move(numbers.x, numbers.y, { steps: 4 });
    await expect(admin.component("Numbers")).toHaveAttribute("data-refusal", "That link would form a cycle.");
    await keyboard.press("Escape");
    await mouse.up();
    await mouse.down();
    await mouse.move(numbers.x, numbers.y + 120, { steps: 4 });
    await expect.poll(async () => (await at("Numbers")).y).toBeGreaterThan(numbers.y + 60);
    await keyboard.press("Escape");
    await mouse.up();
    await expect.poll(() => at("Numbers")).toEqual(numbers);
    await expect(page.getByText("would form a cycle")).toBeHidden();
  });

  await test.step("keys walk the graph, and none fires while typing", async () => {
    await admin.component("Numbers").click();
    await keyboard.press("ArrowRight");
    await keyboard.press("F2");
    await expect(page.getByLabel("Component name")).toBeFocused();
    await keyboard.type("Data? 1");
    await keyboard.press("Escape");
    await expect(admin.canvas).toBeFocused();
    await expect(admin.dialog).toBeHidden();
    await keyboard.press("Shift+ArrowLeft");
    await keyboard.press("ControlOrMeta+c");
  });

  await test.step("a paste into another job keeps its links, and is one undo step", async () => {
    await admin.createJob("transformation", "Pasted");
    await admin.canvas.click({ position: { x: 200, y: 150 } });
    await keyboard.press("ControlOrMeta+v");
    await expect(linkBetween(admin, "Numbers", "Data? 1")).toBeAttached();
    await keyboard.press("ControlOrMeta+z");
    await expect(page.getByText("This job is empty")).toBeVisible();
    await keyboard.press("ControlOrMeta+y");
    await expect(linkBetween(admin, "Numbers", "Data? 1")).toBeAttached();
  });

  await test.step("a component is added at the pointer, linked by keys, and tidied into line", async () => {
    await admin.canvas.click({ position: { x: 150, y: 350 }, modifiers: ["ControlOrMeta"] });
    await page.getByPlaceholder("Find a component").fill("rank");
    await keyboard.press("Enter");
    await admin.component("Data? 1").click();
    await keyboard.press("l");
    await expect(admin.dialog.getByRole("option")).toHaveText(["Rank"]);
    await keyboard.press("Enter");
    await expect(linkBetween(admin, "Data? 1", "Rank")).toBeAttached();
    await keyboard.press("t");
    await expect.poll(async () => (await at("Rank")).y - (await at("Numbers")).y).toBeCloseTo(0);
    await keyboard.press("ControlOrMeta+a");
    await admin.button("Align left").click();
    await expect.poll(async () => (await at("Rank")).x - (await at("Numbers")).x).toBeCloseTo(0);
    await keyboard.press("ControlOrMeta+z");
  });

  await test.step("a note is written in place, and markup in it stays text", async () => {
    await admin.canvas.click({ position: { x: 60, y: 70 } });
    await keyboard.press("n");
    await expect(admin.canvas.getByRole("textbox")).toBeFocused();
    await keyboard.insertText(`${markup} quarterly `);
    await keyboard.press("ControlOrMeta+b");
    await keyboard.type("totals");
    await keyboard.press("Escape");
    await expect(admin.component("Note")).toHaveText(`${markup} quarterly totals`);
    await expect(admin.component("Note").locator("strong")).toHaveText("totals");
    await expectAccessible(page, "main");
  });

  await test.step("the switcher and search lead to jobs, notes and fields", async () => {
    await keyboard.press("ControlOrMeta+p");
    await expectAccessible(page, "[role=dialog]");
    await keyboard.press("Enter");
    await admin.waitForJob("Chain");
    await keyboard.press("ControlOrMeta+f");
    await expect(page.getByLabel("Search all jobs")).toBeFocused();
    await keyboard.type("QUARTERLY");
    await page.getByRole("button", { name: /^Note.*alert\(1\)> quarterly/ }).click();
    await admin.waitForJob("Pasted");
    await page.getByLabel("Search all jobs").fill("numbers");
    await page.getByRole("button", { name: /^Write.*numbers$/ }).click();
    await expect(page.getByRole("tabpanel", { name: "Properties" }).locator(":focus")).toHaveValue("numbers");
    await expect(await admin.tab("Log")).toContainText("Linked Data? 1 to Rank");
  });

  await test.step("the command palette leads to the list of keys, and the Help menu to the manual", async () => {
    await keyboard.press("ControlOrMeta+k");
    await keyboard.type("shortcuts");
    await keyboard.press("Enter");
    await expect(admin.dialog).toContainText("Delete and rejoin");
    await expectAccessible(page, "[role=dialog]");
    await keyboard.press("Escape");
    await admin.button("Help").click();
    await expect(page.getByRole("menu")).toContainText(/Millrace \d+\.\d+/);
    const opening = page.waitForEvent("popup");
    await page.getByRole("menuitem", { name: "Manual" }).click();
    const manual = await opening;
    await manual.getByRole("navigation").getByRole("link", { name: "The editor" }).click();
    await expect(manual.getByRole("cell", { name: "Iteration", exact: true })).toBeVisible();
    await expect(manual.getByRole("main").getByRole("img").first()).not.toHaveJSProperty("naturalWidth", 0);
    await expectAccessible(manual, "body");
  });
});

test("a colleague is followed from job to job, and fades when idle", async ({ admin, newPerson, sharedServer }) => {
  await admin.addUser("Leading User", "leader", adminPassword);
  await admin.openExample();
  const leader = await newPerson(sharedServer.url);
  await leader.page.clock.install();
  await leader.logIn("leader", adminPassword);
  await leader.page.goto(admin.page.url());
  await admin.button("Leading User").click();
  await leader.openJob("Model flights");
  await admin.waitForJob("Model flights");
  await leader.canvas.hover();
  await leader.page.mouse.wheel(200, 100);
  const offset = async () =>
    (await centreOf(admin.component("Flights"))).x - (await centreOf(leader.component("Flights"))).x;
  await expect.poll(offset).toBeCloseTo(0, 0);

  await expect(admin.page.getByLabel("Cursor of Leading User")).toHaveAttribute("data-away", "idle");
  await leader.page.clock.fastForward(60_000);
  await expect(admin.page.getByLabel("Cursor of Leading User")).toBeHidden();
  await admin.canvas.click({ position: { x: 20, y: 60 } });
  await expect(admin.page.getByText("Following Leading User")).toBeHidden();
});
