/**
 * The built editor in the `chromium` on PATH, at 1440 by 900 with software rendering, against a real server on loopback.
 *
 * - Opening: from a click on a job of 500 linked components, in an editor that is already loaded, to the first frame
 *   after all its components and links are drawn. The median of five.
 * - Dragging, keys and scrolling: the page sends itself one event in each frame, 60 times. A frame's time is the median
 *   between frames, so 16.7 ms is the best possible. Processor time and script are Chromium's TaskDuration and
 *   ScriptDuration on the main thread's own clock, as means. A busy machine changes them far less.
 * - Search: through GraphQL, to the end of 2,000 jobs of ten components; the median of five. They are 20 copies of 100
 *   jobs, and so this leaves out the first reading of 2,000 different revisions from the store.
 */
import { chromium, expect } from "@playwright/test";
import { launchOptions } from "../browser/chromium.ts";
import { centreOf, Person } from "../browser/person.ts";
import { Api, adminPassword, startServerWithAdmin } from "../support/api.ts";
import { type Figure, percentile, timeFigure, timeMs } from "./figure.ts";

const frames = 60;

function chainsYaml(chains: number, length: number, seed = 0): string {
  const lines = ["type: transformation", "pipeline:", "  components:"];
  const design = ["design:", "  components:"];
  for (let at = 0; at < chains * length; at++) {
    lines.push(
      at % length === 0
        ? `    Step ${at}: {type: generate-sequence, parameters: {startValue: 1, incrementValue: 1, endValue: 9}}`
        : `    Step ${at}: {type: calculator, sources: [Step ${at - 1}], parameters: {calculations: [['1', c${seed}_${at}]]}}`,
    );
    design.push(`    Step ${at}: {position: {x: ${(at % length) * 160}, y: ${Math.floor(at / length) * 130}}}`);
  }
  return [...lines, ...design].join("\n");
}

const loopYaml = `
type: orchestration
pipeline:
  components:
    Start: { type: start, transitions: { unconditional: [Loop] } }
    Loop:
      type: loop-iterator
      iterationTarget: Count
      parameters: { variableToIterate: n, startingValue: 1, incrementValue: 1, endValue: 10000 }
    Count: { type: update-scalar, parameters: { scalarsToUpdate: [[last, "\${n}"]] } }
  variables:
    n: { metadata: { type: NUMBER, scope: COPIED }, defaultValue: 0 }
    last: { metadata: { type: NUMBER, scope: COPIED }, defaultValue: 0 }
`;

/** The processor time that the page's main thread spends on `work`, and how much of that is script. */
async function processorMs({ page }: Person, work: () => Promise<unknown>): Promise<{ all: number; script: number }> {
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const read = async () =>
    new Map((await session.send("Performance.getMetrics")).metrics.map(({ name, value }) => [name, value * 1000]));
  const before = await read();
  await work();
  const after = await read();
  await session.detach();
  const spent = (name: string) => after.get(name) - before.get(name);
  return { all: spent("TaskDuration"), script: spent("ScriptDuration") };
}

/** `step` is script that the page runs in each frame, with `n` for the frame's number. */
async function frameFigures(person: Person, work: string, step: string, mostMs?: number): Promise<Figure[]> {
  let times: number[];
  const { all, script } = await processorMs(person, async () => {
    times = await person.page.evaluate(`new Promise((resolve) => {
    const times = [];
    requestAnimationFrame(function frame() {
      const n = times.push(performance.now());
      if (n > ${frames}) return resolve(times);
      ${step};
      requestAnimationFrame(frame);
    });
  })`);
  });
  const between = times.slice(1).map((time, at) => time - times[at]);
  return [
    timeFigure(`${work}: a frame`, percentile(between, 0.5), mostMs),
    timeFigure(`${work}: processor time in a frame`, all / frames),
    timeFigure(`${work}: script in a frame`, script / frames, 16),
  ];
}

async function dragFigures(person: Person, work: string): Promise<Figure[]> {
  const { mouse } = person.page;
  const { x, y } = await centreOf(person.component("Step 262"));
  await mouse.move(x, y);
  await mouse.down();
  await mouse.move(x + 6, y + 6, { steps: 2 });
  const at = `{ clientX: ${x} + 90 * Math.sin(n / 5), clientY: ${y} + 90 - 90 * Math.cos(n / 5), buttons: 1, bubbles: true, view: window }`;
  const step = `const target = document.querySelector(".react-flow__node.dragging");
    target.dispatchEvent(new PointerEvent("pointermove", ${at}));
    target.dispatchEvent(new MouseEvent("mousemove", ${at}))`;
  const figures = await frameFigures(person, work, step, 34);
  await person.page.keyboard.press("Escape");
  await mouse.up();
  return figures;
}

function openingMs({ page }: Person): Promise<number> {
  return page
    .getByRole("region", { name: "Jobs", exact: true })
    .getByText("Large", { exact: true })
    .evaluate(
      new Function(
        "entry",
        `return new Promise((resolve) => {
        const start = performance.now();
        entry.click();
        requestAnimationFrame(function frame() {
          const isDrawn = document.querySelectorAll(".react-flow__node, .react-flow__edge").length >= 500 + 480;
          if (isDrawn) requestAnimationFrame(() => resolve(performance.now() - start));
          else requestAnimationFrame(frame);
        });
      })`,
      ),
    );
}

async function browserFigures(url: string, admin: Api): Promise<Figure[]> {
  const project = await admin.createProject("Drawn");
  await admin.createJob(project.id, "Large", { yaml: chainsYaml(20, 25) });
  const loop = await admin.createJob(project.id, "Loop", { yaml: loopYaml });
  const browser = await chromium.launch(launchOptions);
  try {
    const person = await Person.open(browser, url);
    const { page } = person;
    // Person's own waits are five seconds outside the test runner, which a busy machine exceeds.
    await page.goto("/");
    await person.fillIn({ Username: "admin", Password: adminPassword }, "Log in");
    await page.getByRole("link", { name: "Drawn" }).click();
    const openLoop = async () => {
      await page.getByRole("region", { name: "Jobs", exact: true }).getByText("Loop", { exact: true }).click();
      await person.component("Count").waitFor();
    };
    // A large job opens at its start, unless it was last seen whole.
    await page.getByRole("region", { name: "Jobs", exact: true }).getByText("Large", { exact: true }).click();
    await person.component("Step 0").waitFor();
    await person.button("Fit the job").click();
    await page.waitForTimeout(1000);
    const [openings, costs] = [[], []];
    for (let n = 0; n < 5; n++) {
      await openLoop();
      costs.push((await processorMs(person, async () => openings.push(await openingMs(person)))).all);
    }
    const figures = [
      timeFigure("Open a job of 500 components", percentile(openings, 0.5), 1000),
      timeFigure("Open a job of 500 components: processor time", percentile(costs, 0.5)),
    ];
    await page.waitForLoadState("networkidle");
    await person.button("Fit the job").click();
    await page.waitForTimeout(1000);
    figures.push(...(await dragFigures(person, "Drag, with all 500 in view")));
    const press = `document.activeElement.dispatchEvent(
      new KeyboardEvent("keydown", { key: n % 20 < 10 ? "ArrowRight" : "ArrowLeft", bubbles: true }))`;
    figures.push(...(await frameFigures(person, "Walk with the arrows, with all 500 in view", press)));
    await page.keyboard.press("0");
    await page.waitForTimeout(1000);
    figures.push(...(await dragFigures(person, "Drag, at actual size")));

    await openLoop();
    expect(await admin.finished(await admin.startRun(loop))).toMatchObject({ status: "SUCCESS" });
    await expect(page.getByText("10,000 tasks")).toBeVisible({ timeout: 60_000 });
    await person.button("Tasks under Loop").click();
    const scroll = `document.querySelector("ul[aria-label=Tasks]").parentElement.scrollTop += 150`;
    return [...figures, ...(await frameFigures(person, "Scroll 10,000 iterations", scroll, 34))];
  } finally {
    await browser.close();
  }
}

async function searchFigures(admin: Api): Promise<Figure[]> {
  const project = await admin.createProject("Searched");
  const versionId = project.defaultVersion.id;
  for (let n = 0; n < 100; n++)
    await admin.createJob(project.id, `Job ${n}`, { folder: "0", yaml: chainsYaml(1, 10, n) });
  for (let n = 1; n < 20; n++) await admin.call("copyFolder", { versionId, path: "0", toPath: String(n) }, "id");
  const search = async () => {
    const found = await admin.query(`{ search(versionId: "${versionId}", text: "c99_9") { id } }`);
    expect(found.search).toHaveLength(20);
  };
  const times = [];
  for (let n = 0; n < 5; n++) times.push(await timeMs(search));
  return [timeFigure("Search 2,000 jobs", percentile(times, 0.5), 1000)];
}

export async function measure(): Promise<Figure[]> {
  const server = await startServerWithAdmin();
  try {
    const admin = await Api.logIn(server.url);
    return [...(await searchFigures(admin)), ...(await browserFigures(server.url, admin))];
  } finally {
    await server.stop();
  }
}
