import { timestampFromDate } from "@turnhall/sdk";
import type { Webhook } from "@turnhall/sdk/admin";
import { Link, useLocation } from "wouter";
import { count } from "../catalog/words";
import { Card } from "../ui/Page";
import { Time } from "../ui/Time";
import { Act } from "./Act";
import { useList, useOne } from "./data";
import { Listing } from "./Listing";
import { ConsolePage, Facts, pathOf, Subject } from "./parts";
import { staff } from "./staff";

const eventsOf = ({ types }: Webhook) => types.join(", ") || "All";

export function WebhooksPage() {
  return (
    <ConsolePage title="Webhooks">
      <p className="muted">
        Adding one takes the admin key: <code>turnhall admin webhooks add URL</code>.
      </p>
      <Listing
        title="Oldest first"
        rows={useList(staff.feed.listWebhooks, "webhooks", {})}
        empty="No webhooks"
        keyOf={({ id }) => id}
        columns={{
          URL: ({ id, url }) => <Link href={pathOf("webhooks", id)}>{url}</Link>,
          Events: eventsOf,
          State: (webhook) => <Health webhook={webhook} />,
          Added: ({ createTime }) => <Time at={createTime} />,
        }}
      />
    </ConsolePage>
  );
}

function Health({ webhook: { failureCount, backlog, missedCount } }: { webhook: Webhook }) {
  return (
    <span className="row">
      {failureCount > 0 && <span className="badge bad">{count(failureCount, "failure")}</span>}
      {missedCount > 0 && <span className="badge bad">{missedCount} missed</span>}
      {backlog > 0 && <span className="badge warning">{backlog} behind</span>}
      {failureCount + backlog === 0 && <span className="badge good">Up to date</span>}
    </span>
  );
}

export function WebhookPage({ id }: { id: string }) {
  const query = useOne(id, async () => {
    const webhook = (await staff.feed.listWebhooks({})).webhooks.find((it) => it.id === id);
    if (!webhook) throw new Error("No webhook has that id.");
    return webhook;
  });
  return (
    <Subject query={query} noun="Webhook">
      {(webhook) => <Details webhook={webhook} />}
    </Subject>
  );
}

function Details({ webhook }: { webhook: Webhook }) {
  const { id: webhookId, lastError } = webhook;
  const [, navigate] = useLocation();

  async function replay({ since }: { since: string }) {
    await staff.feed.replayWebhook({ webhookId, since: since ? timestampFromDate(new Date(since)) : undefined });
    return "They are being sent. Refresh to see how that went.";
  }

  return (
    <>
      <Card title="About" actions={<Health webhook={webhook} />}>
        <Facts
          of={{
            URL: webhook.url,
            Events: eventsOf(webhook),
            Added: <Time at={webhook.createTime} />,
            "Last error": lastError && (
              <>
                {lastError} (<Time at={webhook.lastErrorTime} />)
              </>
            ),
            Id: <code>{webhookId}</code>,
          }}
        />
        <div className="row">
          <Act
            mild
            label="Replay"
            title="Send events again?"
            ask={{
              since: {
                label: "And every event since",
                hint: "Optional, in your own time zone.",
                type: "datetime-local",
              },
            }}
            act={replay}
          >
            The failed events are sent again now.
          </Act>
          <Act
            label="Delete"
            title="Delete this webhook?"
            act={() => staff.feed.deleteWebhook({ webhookId }).then(() => navigate("/console/webhooks"))}
          >
            It gets no more events, and its secret is gone for good.
          </Act>
        </div>
      </Card>
      <Listing
        title="Failures"
        rows={useList(staff.feed.listWebhookFailures, "failures", { webhookId })}
        empty="No failures"
        keyOf={({ eventId }) => eventId}
        columns={{
          Event: ({ type, eventId }) => <span title={eventId}>{type}</span>,
          Error: ({ error }) => error,
          Attempts: ({ attempts }) => attempts,
          Last: ({ attemptTime }) => <Time at={attemptTime} />,
          Next: ({ retryTime }) => (retryTime ? <Time at={retryTime} /> : "Given up"),
        }}
      />
    </>
  );
}
