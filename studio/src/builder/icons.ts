import * as icon from "lucide-react";
import type { StepKind } from "../api";
import { words } from "../ui";

const ICONS = new Map(
  Object.entries({
    input: icon.FileInput,
    aggregate: icon.Sigma,
    ask: icon.MessageCircleQuestionMark,
    filter: icon.Funnel,
    scanner: icon.Gauge,
    perspective_analysis: icon.Glasses,
    success_factors: icon.TrendingUp,
    custom_analysis: icon.Columns3,
    agent: icon.Bot,
    conditional: icon.Split,
    slots: icon.Repeat,
    wait: icon.Timer,
    workflow: icon.Workflow,
    data_source: icon.Database,
    export: icon.Download,
    http_request: icon.Globe,
    Research: icon.FileSearch,
    Data: icon.Braces,
    Portfolio: icon.Briefcase,
  }),
);

/** A type's own, or else its group's. */
export const iconOf = (kind?: StepKind) =>
  ICONS.get(kind?.type ?? "") ?? ICONS.get(kind?.group ?? "") ?? icon.Puzzle;

export const titleOf = (type: string) => words(type).replace("Http", "HTTP").replace("kpi", "KPI");
