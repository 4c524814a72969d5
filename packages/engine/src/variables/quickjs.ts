import { messageOf, UserError } from "@millrace/model";
import { newQuickJSWASMModule, newVariant, RELEASE_SYNC } from "quickjs-emscripten";

interface Memory {
  buffer: ArrayBuffer;
}

/** Node has this global, and its types do not. */
declare const WebAssembly: { Memory: new (limits: { initial: number; maximum: number }) => Memory };

const maxMilliseconds = 1000;
const maxStackBytes = 128 * 1024;
const pagesPerMegabyte = 16;

/** In the pinned build, this part of the memory is stack, which holds nothing between calls. */
const stack = { start: 2 ** 17, end: 5 * 2 ** 20 };

type Helpers = Record<string, (...texts: string[]) => string>;
type Call = (argument: string) => string;

/**
 * Compiles `source`, a function from text to text, in a QuickJS of its own. `helpers` are globals there.
 * Each call finds the interpreter as new, because its memory is put back first. That is many times quicker than making
 * a new context, and leaves a call no way to reach the next.
 */
export function isolatedFunction(source: string, helpers: Helpers): (argument: string) => Promise<string> {
  let call: Call | undefined;
  let starting: Promise<void> | undefined;
  return async (argument) => {
    while (!call) {
      starting ??= start(source, helpers).then((started) => {
        [call, starting] = [started, undefined];
      });
      await starting;
    }
    try {
      return call(argument);
    } catch (error) {
      if (error instanceof UserError) throw error;
      // What is thrown through WebAssembly leaves its stack pointer astray, and that is not in its memory.
      call = undefined;
      throw new UserError(error instanceof RangeError ? "stack overflow" : messageOf(error));
    }
  };
}

async function start(source: string, helpers: Helpers): Promise<Call> {
  // QuickJS's own memory limit does not hold, so the limit is the size of its WebAssembly memory.
  const memory = new WebAssembly.Memory({ initial: 16 * pagesPerMegabyte, maximum: 64 * pagesPerMegabyte });
  const quickJs = await newQuickJSWASMModule(newVariant(RELEASE_SYNC, { wasmMemory: memory as never }));
  let deadline = Number.POSITIVE_INFINITY;
  const context = quickJs
    .newRuntime({ maxStackSizeBytes: maxStackBytes, interruptHandler: () => Date.now() > deadline })
    .newContext();

  for (const [name, helper] of Object.entries(helpers)) {
    const handle = context.newFunction(name, (...texts) =>
      context.newString(helper(...texts.map((text) => context.getString(text)))),
    );
    context.setProp(context.global, name, handle);
  }
  // Its own generator would be put back too, and give the same numbers each time.
  const random = context.newFunction("random", () => context.newNumber(Math.random()));
  context.setProp(context.getProp(context.global, "Math"), "random", random);
  const compiled = context.unwrapResult(context.evalCode(source));
  const restore = remember(memory);

  // No handle is disposed of, since putting the memory back frees them all.
  return (argument) => {
    restore();
    deadline = Date.now() + maxMilliseconds;
    const result = context.callFunction(compiled, context.undefined, context.newString(argument));
    if (!result.error) return context.getString(result.value);
    const error = context.dump(result.error);
    const cause = String(error?.message ?? error ?? "out of memory");
    throw new UserError(cause === "interrupted" ? `it ran for more than ${maxMilliseconds} ms` : cause);
  };
}

/** Gives a way to put the memory back as it is now. */
function remember(memory: Memory): () => void {
  const words = new Int32Array(memory.buffer);
  // The allocator marks the end of its heap, so nothing beyond the last word that is set is in use.
  let used = words.length;
  while (words[used - 1] === 0) used--;
  const statics = new Uint8Array(memory.buffer.slice(0, stack.start));
  const heap = new Uint8Array(memory.buffer.slice(stack.end, used * words.BYTES_PER_ELEMENT));
  return () => {
    // The buffer is another one once the memory has grown.
    const bytes = new Uint8Array(memory.buffer);
    bytes.set(statics);
    bytes.set(heap, stack.end);
  };
}
