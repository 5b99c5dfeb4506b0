// Tic-tac-toe on Colyseus. Usage: node colyseus.js PORT
import { Room, Server } from "@colyseus/core";
import { schema } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { hasLine } from "./lines.js";

const State = schema({ board: ["uint8"], turn: "uint8", result: "string" });

class TicTacToe extends Room {
  maxClients = 2;
  // Each move is sent at once, so the usual timer of 50 ms would only cost time.
  patchRate = 10_000;
  seats = [];

  onCreate() {
    this.state = new State();
    this.state.board.push(...Array(9).fill(0));
    this.state.turn = 0;
    this.onMessage("move", (client, cell) => this.move(client, cell));
    // So that the only patches are those of moves.
    this.broadcastPatch();
  }

  onJoin(client) {
    this.seats.push(client.sessionId);
  }

  move(client, cell) {
    const { board, turn, result } = this.state;
    if (result || this.seats.length < 2 || this.seats[turn] !== client.sessionId || board[cell] !== 0) {
      return client.send("refused");
    }
    board[cell] = turn + 1;
    this.state.turn = 1 - turn;
    if (hasLine(board, turn + 1)) this.state.result = "over: line";
    else if (!board.includes(0)) this.state.result = "over: draw";
    this.broadcastPatch();
  }
}

// It pings as seldom as Turnhall does.
const server = new Server({ transport: new WebSocketTransport({ pingInterval: 15_000 }), greet: false });
server.define("tic-tac-toe", TicTacToe);
await server.listen(Number(process.argv[2]), "127.0.0.1");
