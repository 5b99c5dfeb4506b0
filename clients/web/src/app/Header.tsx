import { Link, useLocation } from "wouter";
import { AccountMenu } from "../account/AccountMenu";
import { useMe } from "../api/session";
import { Bell } from "../notifications/Bell";
import { ConnectionNotice } from "./ConnectionNotice";
import logo from "./logo.svg";

const SECTIONS = [
  { href: "/", label: "Play" },
  { href: "/practice", label: "Practice" },
  { href: "/tournaments", label: "Tournaments" },
  { href: "/leaderboards", label: "Leaderboards" },
];
const STAFF_SECTIONS = [...SECTIONS, { href: "/console", label: "Console" }];

export function Header() {
  const [path] = useLocation();
  const section = `/${path.split("/")[1] ?? ""}`;
  const sections = useMe()?.role ? STAFF_SECTIONS : SECTIONS;
  return (
    <header className="site-header">
      <Link href="/" className="brand">
        <img src={logo} alt="" width={28} height={28} />
        <span>Turnhall</span>
      </Link>
      <nav aria-label="Site">
        {sections.map(({ href, label }) => (
          <Link key={href} href={href} aria-current={href === section ? "page" : undefined}>
            {label}
          </Link>
        ))}
      </nav>
      <div className="site-account">
        <ConnectionNotice />
        <Bell />
        <AccountMenu />
      </div>
    </header>
  );
}
