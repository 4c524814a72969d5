/** How server.bench.ts measures both Millrace and its peer. */
import { setTimeout } from "node:timers/promises";
import { alternately, median, timeMs } from "./figure.ts";

export interface ServerFigures {
  startMs: number;
  idleMebibytes: number;
  stepMs: number;
}

export const idleAfterMs = 15_000;
/** A server runs for weeks, so steps are timed once V8 has optimised them. */
const [warmUps, samples] = [20, 21];

export async function untilServed(url: string, expected: string): Promise<void> {
  const page = (): Promise<string> => fetch(url, { headers: { accept: "text/html" } }).then((reply) => reply.text());
  for (
    const deadline = Date.now() + 120_000;
    !(await page().catch(() => "")).includes(expected);
    await setTimeout(25)
  ) {
    if (Date.now() > deadline) throw new Error(`${url} served no page.`);
  }
}

/** The slope between chains of 20 and 200 steps. `chainOf` gives a way to run one, which gives the steps that it counted. */
export async function perStepMs(chainOf: (length: number) => Promise<() => Promise<number>>): Promise<number> {
  const lengths = [20, 200];
  const works = [];
  for (const length of lengths) {
    const run = await chainOf(length);
    works.push(() =>
      timeMs(async () => {
        if ((await run()) !== length) throw new Error("A chain lost count.");
      }),
    );
  }
  const [short, long] = (await alternately(warmUps + samples, ...works)).map((times) => median(times.slice(warmUps)));
  return (long - short) / (lengths[1] - lengths[0]);
}
