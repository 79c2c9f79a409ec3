import "./portfolio.css";
import { useRoute } from "wouter";
import { DealList } from "./DealList";
import { DealPage } from "./DealPage";

export default function PortfolioView() {
  const [, at] = useRoute<{ deal: string; tab?: string; file?: string }>(
    "/portfolio/:deal/:tab?/:file?",
  );
  return at ? <DealPage key={at.deal} {...at} /> : <DealList />;
}
