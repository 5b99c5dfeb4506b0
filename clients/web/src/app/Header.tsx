import { Link, useLocation } from "wouter";
import { useMe } from "../api/session";
import { LinkButton } from "../ui/Button";
import logo from "./logo.svg";

const SECTIONS = [
  { href: "/", label: "Play" },
  { href: "/practice", label: "Practice" },
  { href: "/tournaments", label: "Tournaments" },
  { href: "/leaderboards", label: "Leaderboards" },
];

export function Header() {
  const [path] = useLocation();
  const me = useMe();
  const section = `/${path.split("/")[1] ?? ""}`;
  return (
    <header className="site-header">
      <Link href="/" className="brand">
        <img src={logo} alt="" width={28} height={28} />
        Turnhall
      </Link>
      <nav aria-label="Site">
        {SECTIONS.map(({ href, label }) => (
          <Link key={href} href={href} aria-current={href === section ? "page" : undefined}>
            {label}
          </Link>
        ))}
      </nav>
      <div className="site-account">
        <LinkButton href={me ? `/players/${me.id}` : "/sign-in"} variant="quiet" icon="user">
          {me?.name ?? "Sign in"}
        </LinkButton>
      </div>
    </header>
  );
}
