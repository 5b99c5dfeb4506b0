import { lazy } from "react";
import { Route, Switch } from "wouter";
import { useMe, useMyId } from "../api/session";
import { Loading } from "../ui/States";
import { NotFound } from "./NotFound";

const PAGES = {
  "/": lazy(() => import("../home/HomePage")),
  "/games/:id": lazy(() => import("../game/GamePage")),
  "/practice": lazy(() => import("../practice/PracticePage")),
  "/sign-in": lazy(() => import("../account/SignInPage")),
  "/sign-in/:provider": lazy(() => import("../account/ProviderReturnPage")),
  "/forgot-password": lazy(() => import("../account/ForgotPasswordPage")),
  "/reset-password": lazy(() => import("../account/ResetPasswordPage")),
  "/verify-email": lazy(() => import("../account/VerifyEmailPage")),
  "/register": lazy(() => import("../account/RegisterPage")),
  "/settings": lazy(() => import("../account/SettingsPage")),
  "/notifications": lazy(() => import("../notifications/NotificationsPage")),
  "/players/:id": lazy(() => import("../profile/ProfilePage")),
  "/leaderboards/:pool?": lazy(() => import("../leaderboards/LeaderboardsPage")),
  "/study": lazy(() => import("../study/StudyPage")),
  "/import": lazy(() => import("../import/ImportPage")),
  "/tournaments": lazy(() => import("../tournaments/TournamentsPage")),
  "/tournaments/new": lazy(() => import("../tournaments/NewTournamentPage")),
  "/tournaments/:id": lazy(() => import("../tournaments/TournamentPage")),
};

const Console = lazy(() => import("../console/Console"));

/** Only staff fetch the console's code. */
function StaffOnly() {
  const [myId, me] = [useMyId(), useMe()];
  if (myId && !me) return <Loading />;
  return me?.role ? <Console /> : <NotFound />;
}

export function Routes() {
  return (
    <Switch>
      {Object.entries(PAGES).map(([path, Page]) => (
        <Route key={path} path={path}>
          <Page />
        </Route>
      ))}
      <Route path="/console/*?" component={StaffOnly} />
      <Route component={NotFound} />
    </Switch>
  );
}
