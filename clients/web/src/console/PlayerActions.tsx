import { durationFromMs, type Player } from "@turnhall/sdk";
import type { ReactNode } from "react";
import { required } from "../api/client";
import { hasReason } from "../api/errors";
import { refreshPlayer } from "../api/players";
import { useMe } from "../api/session";
import { count, lengthLabel } from "../catalog/words";
import { Act, type Question, WHY } from "./Act";
import { useOne } from "./data";
import { staff } from "./staff";

/** A player as staff see them, or `null` for one who is gone. */
export function useAnyPlayer(playerId: string) {
  return useOne(playerId, async (): Promise<Player | null> => {
    try {
      return required((await staff.players.getAnyPlayer({ playerId })).player);
    } catch (error) {
      if (hasReason(error, "PLAYER_NOT_FOUND")) return null;
      throw error;
    }
  });
}

/** False until the player has been read. */
export function useMayActOn(player: Player | null | undefined): boolean {
  return useMe()?.role === "admin" || (player !== undefined && !player?.role);
}

const DAY = 86_400;
const LENGTHS = [3600, DAY, 7 * DAY, 30 * DAY].map((it): [string, string] => [String(it), lengthLabel(it)]);

const TERMS = {
  reason: { label: "Reason", hint: "The player is shown this.", required: true, maxLength: 200 },
  seconds: { label: "For", initial: String(DAY), options: [...LENGTHS, ["", "Until it is lifted"]] },
} satisfies Record<string, Question>;

interface SanctionsProps {
  playerId: string;
  player: Player | null;
  /** More buttons, for whoever may use these. */
  children?: ReactNode;
}

/** Mutes and bans. Those of a deleted player cannot be read, so all four buttons are there. */
export function Sanctions({ playerId, player, children }: SanctionsProps) {
  const [mayAct, myId] = [useMayActOn(player), useMe()?.id];
  if (player?.id === myId) return <p className="muted">This is your own account.</p>;
  if (!mayAct) return <p className="muted">Only an admin can act on staff.</p>;
  const name = player?.name ?? "this player";
  const terms = ({ reason, seconds }: Record<keyof typeof TERMS, string>) => ({
    playerId,
    reason,
    duration: seconds ? durationFromMs(1000 * Number(seconds)) : undefined,
  });
  const told = (call: Promise<unknown>) => call.then(() => !player && "Done. It holds if they come back.");
  return (
    <>
      {!player && (
        <p className="muted">
          This account is deleted, or never was. A player who came through another sign-in could come back, and can
          still be muted or banned.
        </p>
      )}
      <div className="row">
        <Act
          label="Mute"
          title={`Mute ${name}?`}
          ask={TERMS}
          act={(it) => told(staff.moderation.mutePlayer(terms(it)))}
        >
          They cannot chat, or change their name. This replaces any earlier mute.
        </Act>
        {(!player || player.mute) && (
          <Act
            mild
            label="Unmute"
            title={`Unmute ${name}?`}
            act={() => told(staff.moderation.unmutePlayer({ playerId }))}
          >
            They can chat again at once.
          </Act>
        )}
        <Act label="Ban" title={`Ban ${name}?`} ask={TERMS} act={(it) => told(staff.players.banPlayer(terms(it)))}>
          They are signed out and kept out, give up their games and leave the leaderboards.
        </Act>
        {(!player || player.ban) && (
          <Act mild label="Unban" title={`Unban ${name}?`} act={() => told(staff.players.unbanPlayer({ playerId }))}>
            They can sign in again at once.
          </Act>
        )}
        {children}
      </div>
    </>
  );
}

export function VoidAllGames({ playerId }: { playerId: string }) {
  async function act({ reason }: { reason: string }) {
    const { gameCount } = await staff.games.voidPlayerGames({ playerId, reason });
    return `The server is going through ${count(gameCount, "game")}. Refresh to see how far it is.`;
  }
  return (
    <Act label="Void all games" title="Void all their games?" ask={WHY} act={act}>
      Every game that they have finished against people is voided, with the ratings given back, and those under way are
      aborted. This cannot be undone.
    </Act>
  );
}

const ROLES: [string, string][] = [
  ["", "None"],
  ["moderator", "Moderator"],
  ["admin", "Admin"],
];

export function AccountActions({ player: { id: playerId, name, role, guest, externalId } }: { player: Player }) {
  const isAdmin = useMe()?.role === "admin";
  return (
    <>
      <Act
        mild
        label="Rename"
        title={`Rename ${name}?`}
        ask={{ name: { label: "New name", required: true, initial: name } }}
        act={(it) => staff.players.editPlayer({ playerId, ...it }).then(() => refreshPlayer(playerId))}
      >
        They can change it back, unless they are muted.
      </Act>
      {isAdmin && !guest && (
        <Act
          label="Set role"
          title={`Set the role of ${name}?`}
          ask={{ role: { label: "Role", initial: role, options: ROLES } }}
          act={(it) => staff.moderation.setRole({ playerId, ...it })}
        >
          A moderator acts on reports, players and games. An admin also sets roles and passwords, and runs game types
          and webhooks.
        </Act>
      )}
      {isAdmin && !guest && !externalId && (
        <Act
          label="Reset password"
          title={`Reset the password of ${name}?`}
          ask={{ password: { label: "New password", required: true, minLength: 8, maxLength: 256 } }}
          act={(it) => staff.players.resetPassword({ playerId, ...it }).then(() => "The password is set.")}
        >
          They are signed out everywhere. Pass the new password on to them yourself.
        </Act>
      )}
    </>
  );
}
