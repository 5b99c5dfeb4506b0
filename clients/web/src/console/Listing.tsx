import type { ReactNode } from "react";
import type { PagedList } from "../api/usePagedList";
import { Card } from "../ui/Page";
import { Empty, Paged } from "../ui/States";

interface ListingProps<Row> {
  title: string;
  rows: PagedList<Row> | Row[];
  /** What to say when there are none. */
  empty: string;
  /** Each column's cell, by its heading. The column `Actions` shows none. */
  columns: Record<string, (row: Row) => ReactNode>;
  keyOf: (row: Row) => string | number;
  isMarked?: (row: Row) => boolean;
}

/** A card with a table, in each of its states. On a phone every row is a block of labelled lines. */
export function Listing<Row>({ title, rows, empty, columns, keyOf, isMarked }: ListingProps<Row>) {
  const none = <Empty title={empty} />;
  const table = (items: Row[]) => (
    <table className="listing">
      <thead>
        <tr>
          {Object.keys(columns).map((heading) => (
            <th key={heading} scope="col">
              <span className={heading === "Actions" ? "visually-hidden" : undefined}>{heading}</span>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {items.map((row) => (
          <tr key={keyOf(row)} className={isMarked?.(row) ? "marked" : undefined}>
            {Object.entries(columns).map(([heading, cell]) => (
              <td key={heading} data-heading={heading}>
                <div>{cell(row)}</div>
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
  return (
    <Card title={title} flush>
      {Array.isArray(rows) ? (
        rows.length > 0 ? (
          table(rows)
        ) : (
          none
        )
      ) : (
        <Paged list={rows} empty={none}>
          {table}
        </Paged>
      )}
    </Card>
  );
}
