// A bot that queues and plays random moves: node bot.js [ADDRESS [GAME_TYPE]]
//
// The SDK repeats calls and resumes streams, so a restart of the server needs no code here.
import { Turnhall, TurnhallError } from "@turnhall/sdk";
import { WebSocket } from "ws";

const [address = "127.0.0.1:8080", gameType = "tic-tac-toe"] = process.argv.slice(2);
const client = new Turnhall({ url: `http://${address}`, WebSocket });
const me = (await client.accounts.createGuest({})).player?.id ?? "";
console.log(`Signed in as ${me}`);

/** The game's id, which is empty if the ticket expired. */
async function quickMatch(): Promise<string> {
  const joined = await client.matchmaking.joinQueue({ gameType });
  for await (const { ticket } of client.matchmaking.watchTicket({ ticketId: joined.ticket?.id })) {
    if (ticket?.gameId) return ticket.gameId;
  }
  return "";
}

async function play(gameId: string): Promise<void> {
  let moveNumber = 0;
  for await (const { game } of client.followGame({ gameId, includeLegalMoves: true })) {
    if (game.result) {
      console.log(`Game ${gameId} ended: ${game.result.reason}`);
      return;
    }
    const move = game.legalMoves.at(Math.random() * game.legalMoves.length);
    // A change of presence shows the same position again.
    if (!move || game.seats.at(game.turn)?.playerId !== me || game.moves.length < moveNumber) continue;
    moveNumber = game.moves.length + 1;
    await client.playMove({ gameId, moveNumber, move }).catch((error: unknown) => {
      // The opponent may have resigned meanwhile, which the next update shows.
      if (!(error instanceof TurnhallError && error.reason === "GAME_OVER")) throw error;
    });
  }
}

for (;;) {
  const gameId = await quickMatch();
  if (gameId) await play(gameId);
}
