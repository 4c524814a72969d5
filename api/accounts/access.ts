import { notFound, Refusal } from "../refusal.ts";
import type { Services } from "../services.ts";
import { Prisma, type Role } from "../store/generated/client.ts";
import type { Db } from "../store/store.ts";
import { type Actor, reauthenticate, requireLogin } from "./tokens.ts";

/** Each may do all that those before it may. */
export const roles = ["VIEWER", "RUNNER", "EDITOR", "OWNER"] as const satisfies Role[];

/** What a role is held in. A role in a group holds in each of its projects. */
export type Scope = { projectId: string } | { groupId: string };

export function includesRole(held: Role | undefined, needed: Role): boolean {
  return held !== undefined && roles.indexOf(held) >= roles.indexOf(needed);
}

function grantsIn(scope: Scope): Prisma.Sql {
  const [projectId, groupId] = "groupId" in scope ? [null, scope.groupId] : [scope.projectId, null];
  return Prisma.sql`
    SELECT "userId", role::text FROM "Grant" WHERE "projectId" = ${projectId}
      OR "groupId" = coalesce(${groupId}, (SELECT "groupId" FROM "Project" WHERE id = ${projectId}))`;
}

export async function roleIn(db: Db, actor: Actor, scope: Scope): Promise<Role | undefined> {
  if (actor.isAdministrator) return "OWNER";
  const grants = await db.$queryRaw<{ role: Role }[]>`
    /* prepared */ SELECT role FROM (${grantsIn(scope)}) grants WHERE "userId" = ${actor.id}`;
  return roles.findLast((role) => grants.some((grant) => grant.role === role));
}

/** As a condition of a statement, for one that has no transaction to ask in. */
export function allHoldRole(actors: readonly Actor[], scope: Scope, needed: Role): Prisma.Sql {
  const ids = actors.flatMap(({ id, isAdministrator }) => (isAdministrator ? [] : id));
  const enough = roles.filter((role) => includesRole(role, needed));
  return Prisma.sql`${ids}::text[] <@ ARRAY(SELECT "userId" FROM (${grantsIn(scope)}) grants WHERE role = ANY(${enough}))`;
}

/** To someone with no role at all, `what` does not exist. */
export async function requireRole(db: Db, actor: Actor, scope: Scope, needed: Role, what = "project"): Promise<void> {
  const held = (await roleIn(db, actor, scope)) ?? notFound(what);
  if (!includesRole(held, needed)) {
    throw new Refusal("FORBIDDEN", `That takes the role ${needed.toLowerCase()}, and yours is ${held.toLowerCase()}.`);
  }
}

export function visibleProjects(actor: Actor): Prisma.ProjectWhereInput {
  const granted = { grants: { some: { userId: actor.id } } };
  return actor.isAdministrator ? {} : { OR: [granted, { group: granted }] };
}

export function visibleGroups(actor: Actor): Prisma.GroupWhereInput {
  const granted = { grants: { some: { userId: actor.id } } };
  return actor.isAdministrator ? {} : { OR: [granted, { projects: { some: granted } }] };
}

export function grantsSeenBy(actor: Actor): Prisma.GrantWhereInput {
  const owned = { grants: { some: { userId: actor.id, role: "OWNER" as const } } };
  const seen = [{ userId: actor.id }, { group: owned }, { project: owned }, { project: { group: owned } }];
  return actor.isAdministrator ? {} : { OR: seen };
}

/** Notices come at once; this catches a session that has merely expired. */
const recheckIntervalMs = 60_000;

/**
 * For whatever stays open. Until `signal` aborts, runs `check` on the actor as they now are
 * whenever their access may have changed, and calls `onLost` if it throws or their token has gone.
 * Returns a function that waits for the checks under way.
 */
export function watchAccess(
  { db, bus }: Pick<Services, "db" | "bus">,
  actor: Actor,
  watch: { signal: AbortSignal; check(actor: Actor): unknown; onLost(error: unknown): void },
): () => Promise<unknown> {
  let checked: Promise<unknown> = Promise.resolve();
  if (watch.signal.aborted) return () => checked;
  const recheck = (): void => {
    checked = checked
      .then(() => reauthenticate(db, actor))
      .then(requireLogin)
      .then(watch.check)
      .catch(watch.onLost);
  };
  const timer = setInterval(recheck, recheckIntervalMs);
  watch.signal.addEventListener("abort", () => clearInterval(timer), { once: true });
  bus.listen("access", watch.signal, (userId) => {
    if (userId === actor.id || userId === "") recheck();
  });
  // A notice may have come between the caller's own check and now.
  recheck();
  return () => checked;
}
