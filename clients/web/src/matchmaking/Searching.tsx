import "./searching.css";
import { Button } from "../ui/Button";
import { ErrorText } from "../ui/States";
import { BOT_AFTER_SECONDS, type Search, stopSearch } from "./search";
import { useSearch } from "./useSearch";

/** A search as the home page shows it. On other pages it is a line of the activity bar. */
export function Searching({ search }: { search: Search }) {
  const { ticket, opponents, goal, summary, waited, error } = useSearch(search);
  return (
    <div className="searching">
      <span className="spinner" />
      <div role="status">
        <strong>{goal}</strong>
        <p className="muted small">{summary}</p>
      </div>
      <span className="searching-time" role="timer">
        {waited}
      </span>
      <p className="muted small">
        {ticket &&
          `Ratings ${Math.max(0, ticket.rating - ticket.ratingWindow)} to ${ticket.rating + ticket.ratingWindow}, and widening.`}
        <br />
        {search.orBot &&
          `After ${BOT_AFTER_SECONDS} seconds ${opponents > 1 ? "bots fill the empty seats" : "a bot of your level steps in"}, for a casual game.`}
      </p>
      <Button onClick={stopSearch}>Cancel</Button>
      <ErrorText error={error} />
    </div>
  );
}
