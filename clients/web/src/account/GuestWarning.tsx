import { useMyGames } from "../activity/myGames";
import { gameAtStake } from "../activity/signOut";
import { useMe } from "../api/session";

/** What a guest would lose by signing in to an account. */
export function GuestWarning() {
  const me = useMe();
  const isPlaying = gameAtStake(useMyGames(), me?.id) !== undefined;
  if (!me?.guest) return null;
  return (
    <p className="account-note">
      You are playing as <bdi>{me.name}</bdi>, whose games stay behind when you sign in with a password. To keep them,
      create an account instead.{" "}
      {isPlaying && <strong>Signing in now would lose you the game that you are playing.</strong>}
    </p>
  );
}
