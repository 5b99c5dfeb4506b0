import type { ChatMessage } from "@turnhall/sdk";
import type { PagedList } from "../api/usePagedList";
import { capitalize } from "../catalog/words";
import { Time } from "../ui/Time";
import { Act, WHY } from "./Act";
import { Listing } from "./Listing";
import { Who } from "./parts";
import { staff } from "./staff";

interface ChatLogProps {
  title: string;
  gameId: string;
  messages: PagedList<ChatMessage> | ChatMessage[];
  /** For a report's copy: whom it is about, by their name at the time. */
  reported?: { id: string; name: string };
}

export function ChatLog({ title, gameId, messages, reported }: ChatLogProps) {
  const isReported = ({ playerId }: ChatMessage) => playerId === reported?.id;

  async function remove(sequence: number, reason: string) {
    await staff.games.removeChatMessage({ gameId, sequence, reason });
    return reported && "The message is gone from the game. The report keeps its copy.";
  }

  return (
    <Listing
      title={title}
      rows={messages}
      empty="No messages"
      keyOf={({ sequence }) => sequence}
      isMarked={isReported}
      columns={{
        From: (message) => (
          <span className="row">
            <Who id={message.playerId} name={isReported(message) ? reported?.name : undefined} />
            {isReported(message) && <span className="badge bad">Reported</span>}
          </span>
        ),
        Message: ({ text }) => <bdi>{text}</bdi>,
        Channel: ({ channel }) => capitalize(channel),
        When: ({ createTime }) => <Time at={createTime} />,
        Actions: ({ sequence, text }) => (
          <Act label="Remove" title="Remove this message?" ask={WHY} act={({ reason }) => remove(sequence, reason)}>
            “<bdi>{text}</bdi>” is erased from the game for good.
          </Act>
        ),
      }}
    />
  );
}
