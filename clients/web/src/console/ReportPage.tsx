import type { Report } from "@turnhall/sdk";
import { Link } from "wouter";
import { required } from "../api/client";
import { capitalize } from "../catalog/words";
import { Card } from "../ui/Page";
import { Loaded } from "../ui/States";
import { Time } from "../ui/Time";
import { Act } from "./Act";
import { ChatLog } from "./ChatLog";
import { useOne } from "./data";
import { GameCard, useAnyGame } from "./GameCard";
import { Facts, pathOf, Subject, Who } from "./parts";
import { Sanctions, useAnyPlayer, useMayActOn } from "./PlayerActions";
import { PlayerBadges, sanctionFacts } from "./Players";
import { ReportBadge } from "./Reports";
import { staff } from "./staff";

export function ReportPage({ id }: { id: string }) {
  const query = useOne(id, async () => required((await staff.moderation.getReport({ reportId: id })).report));
  return (
    <Subject query={query} noun="Report" title={({ playerName }) => `Report about ${playerName}`}>
      {(report) => <Details report={report} />}
    </Subject>
  );
}

function Details({ report }: { report: Report }) {
  const { id: reportId, playerId, gameId, resolveTime } = report;
  const player = useAnyPlayer(playerId);
  const game = useAnyGame(gameId);
  const mayAct = useMayActOn(player.data);
  return (
    <>
      <Card title="Complaint" actions={<ReportBadge isOpen={!resolveTime} />}>
        {report.text && (
          <blockquote className="complaint" dir="auto">
            {report.text}
          </blockquote>
        )}
        <Facts
          of={{
            Reason: capitalize(report.reason),
            From: <Who id={report.reporterId} />,
            Made: <Time at={report.createTime} />,
            Resolved: resolveTime && <Time at={resolveTime} />,
            "Resolved by": resolveTime && <Who id={report.resolverId} />,
            Note: report.resolution,
          }}
        />
        {!resolveTime && mayAct && (
          <div className="row">
            <Act
              mild
              label="Resolve"
              title="Resolve this report?"
              ask={{ resolution: { label: "Note", hint: "For other staff.", maxLength: 500 } }}
              act={({ resolution }) => staff.moderation.resolveReport({ reportId, resolution })}
            >
              It leaves the open reports, and cannot be opened again.
            </Act>
          </div>
        )}
      </Card>
      {gameId && (
        <ChatLog
          title="The chat when it was reported"
          gameId={gameId}
          messages={report.chat}
          reported={{ id: playerId, name: report.playerName }}
        />
      )}
      <div className="console-pair">
        <Card title="Reported player" actions={player.data && <PlayerBadges player={player.data} />}>
          <Loaded query={player}>
            {(found) => (
              <>
                <Facts of={{ Name: <Who id={playerId} name={found?.name} />, ...(found && sanctionFacts(found)) }} />
                <Sanctions playerId={playerId} player={found} />
              </>
            )}
          </Loaded>
        </Card>
        {gameId && (
          <GameCard title="Game" query={game} actions={<Link href={pathOf("games", gameId)}>Moves and chat</Link>} />
        )}
      </div>
    </>
  );
}
