/** How a game went for the player who got this score. */
export function ScoreBadge({ score }: { score: number }) {
  if (score === 1) return <span className="badge good">Won</span>;
  return score === 0 ? <span className="badge bad">Lost</span> : <span className="badge">Draw</span>;
}
