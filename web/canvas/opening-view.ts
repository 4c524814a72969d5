import { tileSize } from "@millrace/document";
import type { Job } from "@millrace/model";
import type { Viewport } from "@xyflow/react";

/** A job that would fit only at less than this is opened in part. */
const leastFittedZoom = 0.5;
const zoom = 0.8;
const margin = 64;

/** For a job that cannot be read whole in `frame`: a view of its Start, or else of its leftmost component. */
export function viewOfStart(
  { components, notes }: Job,
  frame: { width: number; height: number },
): Viewport | undefined {
  const [leftmost] = components.toSorted((a, b) => a.position.x - b.position.x || a.position.y - b.position.y);
  const start = components.find(({ type }) => type === "start") ?? leftmost;
  if (!start) return undefined;
  const tiles = components.map(({ position }) => ({ position, size: { width: tileSize, height: tileSize } }));
  const along = (axis: "x" | "y", side: "width" | "height"): { fit: number; offset: number } => {
    const all = [...tiles, ...notes];
    // Notes above the components explain them, and are worth their room.
    const low = Math.min(...(axis === "x" ? tiles : all).map(({ position }) => position[axis]));
    const length =
      Math.max(...all.map(({ position, size }) => position[axis] + size[side])) -
      Math.min(...all.map(({ position }) => position[axis]));
    // From the job's edge, unless that would leave the start beyond the middle.
    const offset = Math.min(margin - low * zoom, frame[side] / 2 - (start.position[axis] + tileSize) * zoom);
    return { fit: (frame[side] - 2 * margin) / length, offset };
  };
  const [across, down] = [along("x", "width"), along("y", "height")];
  return Math.min(across.fit, down.fit) < leastFittedZoom ? { x: across.offset, y: down.offset, zoom } : undefined;
}
