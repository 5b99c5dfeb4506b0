import "./app.css";
import { Suspense, useEffect, useRef } from "react";
import { useLocation } from "wouter";
import { ActivityBar } from "../activity/ActivityBar";
import { Loading } from "../ui/States";
import { ErrorBoundary } from "./ErrorBoundary";
import { Header } from "./Header";
import { Routes } from "./Routes";

export function App() {
  const [path] = useLocation();
  const main = useRef<HTMLElement>(null);
  const shownPath = useRef(path);

  // A new page starts at its top, for the eye and for a screen reader.
  useEffect(() => {
    if (shownPath.current === path) return;
    shownPath.current = path;
    scrollTo(0, 0);
    main.current?.focus({ preventScroll: true });
  }, [path]);

  return (
    <>
      <a className="skip-link button primary" href="#main">
        Skip to content
      </a>
      <Header />
      <ActivityBar />
      <main id="main" ref={main} tabIndex={-1}>
        <ErrorBoundary key={path}>
          <Suspense fallback={<Loading />}>
            <Routes />
          </Suspense>
        </ErrorBoundary>
      </main>
    </>
  );
}
