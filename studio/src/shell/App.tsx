import "./shell.css";
import { Briefcase, Building2, Compass, History, Table2, Workflow } from "lucide-react";
import { lazy, Suspense } from "react";
import { Link, Redirect, Route, Switch, useLocation } from "wouter";
import { useApi } from "../api";
import CompanyView from "../company/CompanyView";
import icon from "../icon.svg";
import PanelView from "../panel/PanelView";
import { Pane } from "../tieout/Pane";
import { Badge, Empty, Loading, Page, Toasts } from "../ui";
import { Boundary } from "./Boundary";
import { ThemeSwitch } from "./ThemeSwitch";

const PortfolioView = lazy(() => import("../portfolio/PortfolioView"));
const BuilderView = lazy(() => import("../builder/BuilderView"));
const RunsView = lazy(() => import("../runs/RunsView"));

const VIEWS = [
  { path: "/panel", name: "Panel", Icon: Table2, View: PanelView },
  { path: "/company", name: "Company", Icon: Building2, View: CompanyView },
  { path: "/portfolio", name: "Portfolio", Icon: Briefcase, View: PortfolioView },
  { path: "/builder", name: "Builder", Icon: Workflow, View: BuilderView },
  { path: "/runs", name: "Runs", Icon: History, View: RunsView },
];

export function App() {
  const [here] = useLocation();
  const about = useApi("shell.about", {}, { fixed: true }).data;
  return (
    <div className="shell">
      <header className="bar">
        <span className="brand">
          <img src={icon} alt="" width={22} height={22} />
          Tieout
        </span>
        <nav aria-label="Views" className="grow">
          {VIEWS.map(({ path, name, Icon }) => (
            <Link key={path} href={path} aria-current={here.startsWith(path) ? "page" : undefined}>
              <Icon size={15} />
              {name}
            </Link>
          ))}
        </nav>
        {about && (
          <span className="row muted about" title={about.home}>
            {about.sample.length > 0 && <Badge tone="warn">Fictional companies</Badge>}
            {about.name} · {about.model ?? "built-in analyst"}
          </span>
        )}
        <ThemeSwitch />
      </header>
      <main>
        <Boundary key={here.split("/")[1]}>
          <Suspense fallback={<Loading what="the view" />}>
            <Switch>
              {VIEWS.map(({ path, View }) => (
                <Route key={path} path={`${path}/*?`}>
                  <View />
                </Route>
              ))}
              <Route path="/">
                <Redirect to="/panel" replace />
              </Route>
              <Route>
                <Page title="Not found">
                  <Empty icon={Compass} title="There is no page at this address">
                    <Link href="/panel">Go to the panel</Link>
                  </Empty>
                </Page>
              </Route>
            </Switch>
          </Suspense>
        </Boundary>
      </main>
      <Pane />
      <Toasts />
    </div>
  );
}
