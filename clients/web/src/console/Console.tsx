import "./console.css";
import type { ComponentType } from "react";
import { Link, Redirect, Route, Switch, useLocation } from "wouter";
import { useMe } from "../api/session";
import { NotFound } from "../app/NotFound";
import { AuditPage } from "./Audit";
import { GamePage } from "./GamePage";
import { GamesPage } from "./Games";
import { GameTypesPage } from "./GameTypes";
import { PlayerPage } from "./PlayerPage";
import { PlayersPage, StaffPage } from "./Players";
import { ReportPage } from "./ReportPage";
import { ReportsPage } from "./Reports";
import { TournamentPage, TournamentsPage } from "./Tournaments";
import { WebhookPage, WebhooksPage } from "./Webhooks";

interface Section {
  path: string;
  title: string;
  List: ComponentType;
  One?: ComponentType<{ id: string }>;
  isForAdmins?: boolean;
}

const SECTIONS: Section[] = [
  { path: "/console/reports", title: "Reports", List: ReportsPage, One: ReportPage },
  { path: "/console/players", title: "Players", List: PlayersPage, One: PlayerPage },
  { path: "/console/games", title: "Games", List: GamesPage, One: GamePage },
  { path: "/console/tournaments", title: "Tournaments", List: TournamentsPage, One: TournamentPage },
  { path: "/console/staff", title: "Staff", List: StaffPage },
  { path: "/console/game-types", title: "Game types", List: GameTypesPage, isForAdmins: true },
  { path: "/console/webhooks", title: "Webhooks", List: WebhooksPage, One: WebhookPage, isForAdmins: true },
  { path: "/console/audit", title: "Audit log", List: AuditPage },
];

/** A refused call counts as a wrong admin key, so a page that the viewer's role lacks does not exist for them. */
export default function Console() {
  const [location] = useLocation();
  const role = useMe()?.role;
  if (!role) return <NotFound />;
  if (/^\/console\/?$/.test(location)) return <Redirect to="/console/reports" replace />;
  const sections = SECTIONS.filter(({ isForAdmins }) => !isForAdmins || role === "admin");
  return (
    <div className="console-pages">
      <nav aria-label="Console">
        {sections.map(({ path, title }) => (
          <Link key={path} href={path} aria-current={location.startsWith(path) ? "page" : undefined}>
            {title}
          </Link>
        ))}
      </nav>
      <Switch>
        {sections.map(({ path, List, One }) => (
          <Route<{ id?: string }> key={path} path={`${path}/:id?`}>
            {({ id }) => (!id ? <List /> : One ? <One id={id} /> : <NotFound />)}
          </Route>
        ))}
        <Route component={NotFound} />
      </Switch>
    </div>
  );
}
