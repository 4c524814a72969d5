/** PostgreSQL's rights belong to a table itself and not to its name, so a replacement must be given them again. */
import type { Postgres } from "./catalogue.ts";

/** The GRANT for a row of `aclexplode`. Both arguments are SQL: the relation's name, and the column's or NULL. */
export function grantSql(relation: string, column: string): string {
  return `format('GRANT %s%s ON %s TO %s%s', privilege_type, ' (' || quote_ident(${column}) || ')', ${relation},
    CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END, CASE WHEN is_grantable THEN ' WITH GRANT OPTION' END)`;
}

/**
 * Reads the rights on these tables and views, and gives a way to grant them on whatever has their names by then.
 * One with row security is left out: without its policies, its readers would see every row.
 */
export async function savedGrants(connection: Postgres, ids: readonly string[]): Promise<() => Promise<void>> {
  const rows =
    ids.length === 0
      ? []
      : await connection.rows(`
        SELECT ${grantSql("sql", "attname")}, CASE WHEN attname IS NOT NULL THEN format(
          'SELECT 1 FROM pg_attribute WHERE attrelid = %L::regclass AND attname = %L', sql, attname) END
        FROM pg_class AS c, format('%s.%I', relnamespace::regnamespace, relname) AS sql, LATERAL (
          SELECT NULL AS attname, coalesce(relacl, acldefault('r', relowner)) AS acl
          UNION ALL SELECT attname::text, attacl FROM pg_attribute WHERE attrelid = c.oid AND NOT attisdropped
        ) AS lists, aclexplode(acl)
        WHERE c.oid IN (${ids.join(", ")}) AND NOT relrowsecurity
          AND grantee <> (SELECT oid FROM pg_roles WHERE rolname = current_user)`);
  return async () => {
    for (const [grant, findColumn] of rows)
      if (!findColumn || (await connection.rows(String(findColumn))).length > 0) await connection.write(String(grant));
  };
}
