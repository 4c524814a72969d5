import { setTimeout } from "node:timers/promises";
import { assertIterations, defineStep, trusted } from "@millrace/engine";
import { countOf, UserError } from "@millrace/model";
import { repeating } from "../shared/iteration.ts";
import { keysOf } from "../shared/properties.ts";

/** Seconds before each retry. The last is kept for any more. */
const delays = {
  "Retry immediately": [0],
  "Short delay": [2],
  "Short delay with backoff": [1, 2, 5, 10, 20, 40],
  "Long delay": [15],
  "Long delay with backoff": [15, 30, 60, 120, 240],
};
const secondsIn = { Second: 1, Minute: 60, Hour: 3600 };
const maxDelayDays = 24;
const whenCustom = { property: "retryDelay", is: ["Custom"] } as const;

export const retry = defineStep({
  type: "retry",
  label: "Retry",
  group: "Flow",
  icon: "rotate-ccw",
  help: "Runs one component, and runs it again if it fails.",
  ...repeating,
  exports: [{ key: "iterationsAttempted", label: "Attempts" }],
  properties: [
    {
      key: "numberOfRetries",
      label: "Retries",
      kind: "integer",
      default: "3",
      help: "Two retries are three attempts.",
    },
    {
      key: "retryDelay",
      label: "Delay",
      kind: "choice",
      options: [...keysOf(delays), "Custom"],
      default: "Short delay",
      help: "Short is 2 s, or 1, 2, 5, 10, 20 and 40 s with backoff. Long is 15 s, or 15, 30, 60, 120 and 240 s.",
    },
    { key: "retryInterval", label: "Interval", kind: "integer", default: "1", shownWhen: whenCustom },
    {
      key: "retryTimeUnit",
      label: "Unit",
      kind: "choice",
      options: keysOf(secondsIn),
      synonyms: { Seconds: "Second", Minutes: "Minute", Hours: "Hour" },
      default: "Second",
      shownWhen: whenCustom,
    },
  ],

  plan({ properties: { numberOfRetries, retryDelay, retryInterval = 1, retryTimeUnit = "Second" } }) {
    assertIterations(numberOfRetries + 1);
    const seconds = retryDelay === "Custom" ? [retryInterval * secondsIn[retryTimeUnit]] : delays[retryDelay];
    if (seconds.some((delay) => delay > maxDelayDays * 86_400))
      throw new UserError(`A delay is at most ${maxDelayDays} days.`);
    return {
      async run({ attempt, provide, signal }) {
        for (let number = 1; ; number++) {
          provide("iterationsAttempted", trusted(number));
          const failure = await attempt(number);
          signal.throwIfAborted();
          if (failure === undefined) return { message: `Succeeded at attempt ${number}.` };
          if (number > numberOfRetries) throw new UserError(`Gave up after ${countOf(number, "attempt")}. ${failure}`);
          await setTimeout(1000 * (seconds[Math.min(number, seconds.length) - 1] ?? 0), undefined, { signal });
        }
      },
    };
  },
});
