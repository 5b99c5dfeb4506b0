const LINES = ["012", "345", "678", "036", "147", "258", "048", "246"].map((cells) => [...cells].map(Number));

export function hasLine(board, mark) {
  return LINES.some((line) => line.every((cell) => board[cell] === mark));
}
