import { countOf } from "@millrace/model";
import { Database, FolderTree, RefreshCw, Variable } from "lucide-react";
import { type ReactNode, useState } from "react";
import { WarehouseSchemasDocument, WarehouseTablesDocument, WarehouseTopDocument } from "../graphql/generated.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { SearchInput } from "../ui/form.tsx";
import list from "../ui/list.module.css";
import { Pane } from "../ui/panes.tsx";
import { VariablesDialog } from "../variables/variables-dialog.tsx";
import { useWorkspace } from "../workspace/workspace-context.ts";
import { Branch, Pending } from "./branch.tsx";
import styles from "./environment.module.css";
import { TableBranch } from "./table-branch.tsx";
import { useRefresh, useWarehouse } from "./use-warehouse.ts";

const pageSize = 200;
const fewTables = 12;

export function EnvironmentPane(): ReactNode {
  const { environment } = useWorkspace();
  const { refresh, isRefreshing } = useRefresh();
  const [showsVariables, showVariables] = useState(false);
  const actions = (
    <>
      <IconButton label="Environment variables" icon={Variable} onClick={() => showVariables(true)} />
      <IconButton label="Refresh the environment" icon={RefreshCw} busy={isRefreshing} onClick={refresh} />
    </>
  );
  return (
    <Pane title="Environment" actions={actions}>
      <ul key={environment?.id} className={list.list} data-own-keys>
        <Top />
      </ul>
      {showsVariables && <VariablesDialog first="environment" onClose={() => showVariables(false)} />}
    </Pane>
  );
}

const isSame = (a: string, b: string | null): boolean => a.toLowerCase() === b?.toLowerCase();

/** The schemas of the environment's own database, then the other databases. */
function Top(): ReactNode {
  const { data, error } = useWarehouse(WarehouseTopDocument, {});
  if (!data) return <Pending error={error} />;
  const { defaultDatabase, defaultSchema, schemas, databases } = data;
  const own = defaultSchema ?? "PUBLIC";
  return (
    <>
      {(schemas.some((schema) => isSame(schema, own)) ? schemas : [own, ...schemas]).map((schema) => (
        <SchemaBranch key={schema} schema={schema} isDefault={isSame(schema, own)} />
      ))}
      {databases
        .filter((database) => !isSame(database, defaultDatabase))
        .map((database) => (
          <Branch key={database} name={database} icon={Database}>
            <Schemas database={database} />
          </Branch>
        ))}
    </>
  );
}

function Schemas({ database }: { database: string }): ReactNode {
  const { data, error } = useWarehouse(WarehouseSchemasDocument, { database });
  return (
    data?.schemas.map((schema) => <SchemaBranch key={schema} database={database} schema={schema} />) ?? (
      <Pending error={error} />
    )
  );
}

interface SchemaProps {
  database?: string;
  schema: string;
  isDefault?: boolean;
}

function SchemaBranch(props: SchemaProps): ReactNode {
  return (
    <Branch name={props.schema} icon={FolderTree} startsOpen={props.isDefault}>
      <Tables {...props} />
    </Branch>
  );
}

function Tables({ database, schema, isDefault = false }: SchemaProps): ReactNode {
  const { data, error } = useWarehouse(WarehouseTablesDocument, { database, schema });
  const [search, setSearch] = useState("");
  const [shownCount, setShownCount] = useState(pageSize);
  if (!data) return <Pending error={error} />;
  if (data.tables.length === 0) return <li className={list.note}>No tables yet. A run can make some.</li>;
  const found = data.tables.filter(({ name }) => name.toLowerCase().includes(search.toLowerCase()));
  return (
    <>
      {(data.tables.length > fewTables || search) && (
        <li className={styles.search}>
          <SearchInput
            aria-label={`Search ${schema}`}
            placeholder="Search"
            value={search}
            onChange={({ target }) => setSearch(target.value)}
          />
        </li>
      )}
      {found.slice(0, shownCount).map(({ name, isView }) => (
        <TableBranch key={name} table={{ database, schema, name }} isView={isView} inDefaultSchema={isDefault} />
      ))}
      {found.length > shownCount && (
        <li>
          <Button variant="ghost" onClick={() => setShownCount(shownCount + pageSize)}>
            More of {countOf(found.length, "table")}
          </Button>
        </li>
      )}
    </>
  );
}
