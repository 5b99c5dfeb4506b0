import "./script.css";
import type { JsonObject, JsonValue } from "@turnhall/sdk";
import { useState } from "react";
import { count } from "../catalog/words";

type Branch = JsonObject | JsonValue[];

/** How many values a branch may hold, at every depth together, and still start open. */
const MOST_OPEN = 300;

const isBranch = (value: JsonValue): value is Branch => typeof value === "object" && value !== null;
const isRow = (value: JsonValue): value is JsonValue[] => Array.isArray(value) && !value.some(isBranch);
const isGrid = (value: Branch): value is JsonValue[][] =>
  Array.isArray(value) && value.every((row) => isRow(row) && row.length > 0 && row.length === (value[0] as []).length);

function sizeOf(value: JsonValue): number {
  return isBranch(value) ? Object.values(value).reduce<number>((sum, it) => sum + sizeOf(it), 1) : 1;
}

/** Any JSON, for people to read. A list of plain values is a row, and rows of one length are a grid. */
export function Tree({ value }: { value: JsonValue }) {
  return (
    <div className="tree">
      <Node value={value} />
    </div>
  );
}

function Node({ value }: { value: JsonValue }) {
  if (!isBranch(value)) {
    if (value === null || value === "") return <span className="muted">{JSON.stringify(value)}</span>;
    return <bdi className={`tree-${typeof value}`}>{String(value)}</bdi>;
  }
  const entries = Object.entries(value);
  if (entries.length === 0) return <span className="muted">empty</span>;
  if (isRow(value)) return <Row values={value} />;
  if (isGrid(value)) {
    return (
      <table className="tree-grid">
        <tbody>
          {value.map((row, y) => (
            <tr key={y}>
              {row.map((cell, x) => (
                <td key={x}>{cell !== null && cell !== "" && <Node value={cell} />}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    );
  }
  return (
    <ul>
      {entries.map(([name, item]) => (
        <Entry key={name} name={name} value={item} />
      ))}
    </ul>
  );
}

function Row({ values }: { values: JsonValue[] }) {
  return (
    <ol className="tree-row">
      {values.map((value, index) => (
        <li key={index} title={`Index ${index}`}>
          <Node value={value} />
        </li>
      ))}
    </ol>
  );
}

function Entry({ name, value }: { name: string; value: JsonValue }) {
  const [chosen, setChosen] = useState<boolean>();
  const size = sizeOf(value);
  const label = <bdi className="tree-name">{name}</bdi>;
  if (!isBranch(value) || size === 1 || (isRow(value) && size <= MOST_OPEN)) {
    return (
      <li className="tree-leaf">
        {label} <Node value={value} />
      </li>
    );
  }
  const isOpen = chosen ?? size <= MOST_OPEN;
  return (
    <li>
      <details open={isOpen} onToggle={({ currentTarget: { open } }) => open !== isOpen && setChosen(open)}>
        <summary>
          {label} {!isOpen && <span className="muted">{count(Object.keys(value).length, "item")}</span>}
        </summary>
        {isOpen && <Node value={value} />}
      </details>
    </li>
  );
}
