import { TurnhallAdmin } from "@turnhall/sdk/admin";
import { client } from "../api/client";

/** The admin calls, made as the signed-in player. */
export const staff = new TurnhallAdmin({ staff: client });
