import type { Queue } from "@turnhall/sdk";
import { client } from "../api/client";
import { useAction } from "../api/useAction";
import { useQuery } from "../api/useQuery";
import { hasBots, useCatalog } from "../catalog/gameTypes";
import { isSlow } from "../catalog/timeControls";
import { startSearch, termsOf } from "../matchmaking/search";
import { useSummary } from "../matchmaking/useSearch";
import { Button } from "../ui/Button";
import { ErrorText } from "../ui/States";

/** The queues that the site's operator has named. Nothing if there are none. */
export function NamedQueues({ orBot }: { orBot: boolean }) {
  const catalog = useCatalog();
  const queues = useQuery("queues", (signal) => client.games.listQueues({}, { signal })).data?.queues ?? [];
  const join = useAction((queue: Queue) => {
    const terms = termsOf(queue);
    return startSearch({
      ...terms,
      queue: queue.name,
      orBot: orBot && !isSlow(terms.clock) && hasBots(catalog, queue.gameType),
    });
  });
  if (queues.length === 0) return null;
  return (
    <fieldset>
      <legend>Or join one of this site's queues</legend>
      <div className="named-queues">
        {queues.map((queue) => (
          <Button key={queue.name} busy={join.busy} onClick={() => join.run(queue)}>
            <strong>{queue.name}</strong> <Terms queue={queue} />
          </Button>
        ))}
      </div>
      <ErrorText error={join.error} />
    </fieldset>
  );
}

function Terms({ queue }: { queue: Queue }) {
  return <span className="muted small">{useSummary(termsOf(queue))}</span>;
}
