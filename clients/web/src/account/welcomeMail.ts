import { client } from "../api/client";
import { shared } from "../api/listeners";

/** How the mail to a new account's address went. The activity bar tells, since the form is gone by then. */
export const welcomeMail = shared<{ email: string; failed: boolean } | undefined>(undefined);
client.session.subscribe(() => welcomeMail.set(undefined));

export async function sendWelcomeMail(email: string): Promise<void> {
  try {
    if (!(await client.signIns.getSignInMethods({})).mail) return;
    await client.signIns.sendVerificationMail({});
    welcomeMail.set({ email, failed: false });
  } catch {
    welcomeMail.set({ email, failed: true });
  }
}
