#!/usr/bin/env node
import { setFlagsFromString } from "node:v8";

// Each running DuckDB statement holds one of Node's pool threads. The pool's size is read at its first use,
// and loading an ES module already uses it, so this entry is built as CommonJS.
process.env.UV_THREADPOOL_SIZE ??= "32";
// By default V8 spends over a second of a server's start on optimising WebAssembly that only the start runs.
setFlagsFromString("--wasm-tiering-budget=200000000");
// By default V8 lets garbage reach three times the live heap, and a server's memory swings by hundreds of megabytes.
setFlagsFromString("--heap-growing-percent=50");
// Built-in libraries use what later Nodes deprecate. Users can do nothing about that; `--trace-deprecation` shows it.
process.noDeprecation ??= !process.traceDeprecation;
void import("./main.js");
