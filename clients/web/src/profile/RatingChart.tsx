import { type RatingChange, timestampDate } from "@turnhall/sdk";
import { type PointerEvent, useState } from "react";
import { count } from "../catalog/words";
import { Empty } from "../ui/States";
import { ratingScale } from "./ratingScale";
import { RatingShift, shiftLabel } from "./RatingShift";

const day = new Intl.DateTimeFormat("en", { dateStyle: "medium" });
const dayOf = ({ endTime, refund }: RatingChange) =>
  `${refund ? "refund, " : ""}${endTime ? day.format(timestampDate(endTime)) : ""}`;

/** A rating, game by game and oldest first. An unseen slider over it lets a finger or a keyboard read each point. */
export function RatingChart({ changes }: { changes: RatingChange[] }) {
  const [pointed, setPointed] = useState(changes.length);
  const [first] = changes;
  if (!first) return <Empty title="No public rated games">The chart leaves out private games.</Empty>;

  const ratings = [first.ratingBefore, ...changes.map((it) => it.ratingAfter)];
  const { ticks, depth } = ratingScale(ratings);
  const across = (index: number) => (100 * index) / changes.length;
  const line = ratings.map((rating, index) => `${across(index)},${depth(rating)}`).join(" ");
  const change = changes[pointed - 1];
  const rating = change?.ratingAfter ?? first.ratingBefore;
  const games = count(changes.filter(({ refund }) => !refund).length, "game");

  function point({ clientX, currentTarget }: PointerEvent) {
    const { left, width } = currentTarget.getBoundingClientRect();
    setPointed(Math.round(Math.min(1, Math.max(0, (clientX - left) / width)) * changes.length));
  }

  return (
    <figure className="chart">
      <figcaption className="heading small">
        <span className="muted">
          Last {games} · Lowest {Math.min(...ratings)} · Highest {Math.max(...ratings)}
        </span>
        <span aria-hidden="true">
          <strong>{rating}</strong> {change && <RatingShift change={change} />}{" "}
          <span className="muted">{change ? dayOf(change) : "at first"}</span>
        </span>
      </figcaption>
      <div className="chart-plot">
        <svg aria-hidden="true">
          {ticks.map((tick) => (
            <g key={tick}>
              <line x2="100%" y1={`${depth(tick)}%`} y2={`${depth(tick)}%`} />
              <text x={-8} y={`${depth(tick)}%`}>
                {tick}
              </text>
            </g>
          ))}
          <svg viewBox="0 0 100 100" preserveAspectRatio="none">
            <polygon points={`0,100 ${line} 100,100`} />
            <polyline points={line} />
          </svg>
          <circle cx={`${across(pointed)}%`} cy={`${depth(rating)}%`} r={5} />
        </svg>
        <input
          type="range"
          aria-label={`Rating over the last ${games}`}
          aria-valuetext={change ? `${rating}, ${shiftLabel(change)}, ${dayOf(change)}` : `${rating} at first`}
          max={changes.length}
          value={pointed}
          onChange={({ target }) => setPointed(target.valueAsNumber)}
          onPointerMove={point}
        />
      </div>
    </figure>
  );
}
