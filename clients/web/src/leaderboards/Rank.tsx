import "./ranking.css";
import { classes } from "../ui/classes";

const MEDALS = ["gold", "silver", "bronze"];

export function Rank({ rank, medals }: { rank: number; medals: boolean }) {
  return <span className={classes("rank", medals && MEDALS[rank - 1])}>{rank}</span>;
}

export function RatingText({ rating, provisional }: { rating: number; provisional: boolean }) {
  return (
    <strong className="rating-text">
      {rating}
      {provisional && <abbr title="Provisional: from fewer than 30 games">?</abbr>}
    </strong>
  );
}
