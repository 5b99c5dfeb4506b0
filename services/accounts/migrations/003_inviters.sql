-- Who invited the player, if the notification is about an invitation that they had not accepted.
ALTER TABLE notifications ADD COLUMN inviter_id TEXT NOT NULL DEFAULT '';
